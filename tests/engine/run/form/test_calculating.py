import math
from datetime import date, timedelta
from fractions import Fraction
from random import Random

import pytest

from engine.definition.compile import compile_document
from engine.definition.spec.document import Document
from engine.definition.time.calendar import Calendar, CalendarSpec
from engine.run.commands import Edit, Start
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.harness import play
from tests.engine.run.form.forms import with_fields

GIVEN = """
a: {type: number}
b: {type: number}
first: {type: date}
last: {type: date}
size: {type: choice, choices: [S, M, L]}
tags: {type: choice, multiple: true, choices: [X, Y]}
t: {type: table, columns: {n: {type: number}, on: {type: boolean}, day: {type: date}}}
"""


@pytest.mark.parametrize(
    ("settings", "data", "expected"),
    [
        ("computed: {sum: [a, b, 0.1]}", "a: 0.1, b: 0.1", "0.3"),
        ("computed: {sum: [a, b]}", "a: 1", "null"),
        ("computed: {sum: t.n}", "", "0"),
        ("computed: {product: t.n}", "", "null"),
        ("computed: {largest: t.n}", "", "null"),
        ("computed: {smallest: t.n, where: {on: {eq: true}}}", "t: [{n: 1, on: no}]", "null"),
        ("computed: {sum: t.n}", "t: [{n: 1}, {on: yes}]", "null"),
        ("computed: {sum: t.n, where: {on: {eq: true}}}", "t: [{n: 1, on: yes}, {on: no}]", "1"),
        ("computed: {sum: t.n, where: {on: {eq: true}}}", "t: [{n: 1, on: yes}, {n: 2}]", "null"),
        ("computed: {count: t, where: {n: {gt: 1}}}", "t: [{n: 1}, {n: 2}]", "1"),
        ("computed: {count: t}", "", "0"),
        ("computed: {count: tags}", "", "0"),
        ("computed: {count: tags}", "tags: [X, Y]", "2"),
        ("computed: {difference: [first, last]}", "first: 2024-02-28, last: 2024-03-01", "-2"),
        ("decimals: 2, computed: {quotient: [a, b]}", "a: -1, b: 8", "-0.13"),
        ("decimals: 2, computed: {quotient: [a, b]}", "a: 1, b: 0", "null"),
        ("decimals: 0, computed: {sum: a}", "a: 2.5", "3"),
        ("computed: {lookup: size, values: {s: 0, M: a, L: b}}", "size: S", "0"),
        ("computed: {lookup: size, values: {M: a, L: b}}", "size: M, a: 4", "4"),
        ("computed: {lookup: size, values: {M: 1}}", "size: L", "null"),
        ("computed: {days: [first, last]}", "first: 2024-01-01, last: 2024-01-01", "1"),
        ("computed: {days: [first, last]}", "first: 2024-01-09, last: 2024-01-01", "0"),
        ("computed: {working_days: [first, last]}", "first: 2024-01-05, last: 2024-01-08", "2"),
        ("computed: {days_after: [first, a]}", "first: 2024-03-01, a: -1.0", "2024-02-29"),
        ("computed: {days_after: [first, a]}", "first: 2024-03-01, a: 1.5", "null"),
        ("computed: {largest: t.day}", "t: [{day: 2024-01-02}, {day: 2024-01-01}]", "2024-01-02"),
    ],
)
def test_each_calculation(settings, data, expected):
    kind = "date" if "days_after" in settings or "t.day" in settings else "number"
    fields = with_fields(f"{GIVEN}x: {{type: {kind}, {settings}}}")
    play(fields, f"start: {{data: {{{data}}}}}\nexpect: {{data: {{x: {expected}}}}}")


def test_a_column_may_read_the_total_of_another_and_its_own_row_comes_first():
    play(
        with_fields("""
            n: {type: number}
            t:
              type: table
              columns: {share: {type: number, decimals: 2, computed: {quotient: [n, total]}}, n: {type: number}}
            total: {type: number, computed: {sum: t.n}}
        """),
        "start: {data: {n: 100, t: [{n: 1}, {n: 3}]}}\nexpect: {data: {t: [{share: 0.25}, {share: 0.75}]}}",
    )


def test_a_result_that_nothing_can_hold_is_refused_by_name():
    run = play(
        with_fields(
            GIVEN + "x: {type: number, computed: {product: t.n}}\ny: {type: date, computed: {days_after: [first, a]}}"
        )
    )
    refusal = run.send(Edit("admin", {"t": [{"n": "9" * 40}] * 1000})).refusal
    assert (refusal.code, refusal.message) == ("invalid_value", "X: It comes to more than 40 digits.")
    assert run.send(Edit("admin", {"first": "2024-01-01", "a": "1e30"})).refusal.about == "y"
    play(run, "edit: {t: [{n: 1e-30}, {n: 1e-30}]}\nexpect: {data: {x: 0}}")


def test_a_draft_with_a_circle_or_a_faulty_calculation_runs_with_blanks():
    play(
        with_fields("""
            a: {type: number, computed: {sum: [b, 1]}}
            b: {type: number, computed: {sum: [a, 1]}}
            c: {type: number, computed: {sum: [memo, 1]}}
            d: {type: number, computed: {sum: [gone, 1]}}
            e: {type: number, computed: {count: gone}}
            f: {type: number, computed: {sum: [gone, memo]}}
            g: {type: number, computed: {difference: [gone]}}
            h: {type: number, computed: {lookup: size, values: {S: memo, L: gone}}}
            size: {type: choice, choices: [S, L]}
            memo: {}
        """),
        """
        start: {data: {memo: x, size: S}}
        expect: {data: {a: null, b: null, c: null, d: null, e: null, f: null, g: null, h: null}}
        """,
    )


@pytest.mark.parametrize("country", ["", "DE", "CN"])
def test_working_days_are_those_that_the_calendar_calls_so(country):
    spec = CalendarSpec(country=country, closed=["2024-03-05"], open=["2024-03-09"], workdays=["mon", "tue", "fri"])
    calendar, chance = Calendar(spec), Random(1)
    for _ in range(100):
        first, length = date(2023, 6, 1) + timedelta(chance.randrange(400)), chance.randrange(-3, 300)
        expected = sum(calendar.is_workday(first + timedelta(n)) for n in range(length + 1))
        assert calendar.working_days(first, first + timedelta(length)) == expected


# The reference: fractions, recursion from the file's own settings, and no order of dependence.


def reference(fields, given, key, row=None):
    spec = fields[key] if row is None or key not in fields["t"]["columns"] else fields["t"]["columns"][key]
    row = row if spec is not fields.get(key) else None
    if "shown_when" in spec:
        [(other, tests)] = spec["shown_when"].items()
        if (value := reference(fields, given, other)) is None or not value > tests["gt"]:
            return None
    if "computed" not in spec:
        value = (given if row is None else row).get(key)
        return value if value is None or key == "size" else Fraction(value)
    result = calculate(fields, given, spec["computed"], row)
    if result is None or "decimals" not in spec:
        return result
    scale = 10 ** spec["decimals"]
    return Fraction(math.floor(abs(result) * scale + Fraction(1, 2)), scale) * (-1 if result < 0 else 1)


def calculate(fields, given, computed, row):
    def operand(name):
        return reference(fields, given, name, row) if name[0].isalpha() else Fraction(name)

    kind, operands = next(iter(computed.items()))
    if kind == "lookup":
        picked = computed["values"].get(given["size"])
        return picked and operand(picked)
    if isinstance(operands, list):
        values = list(map(operand, operands))
    else:
        rows = [each for each in given["t"] if any(cell is not None for cell in each.values())]
        for column, tests in computed.get("where", {}).items():
            tested = [reference(fields, given, column, each) for each in rows]
            if None in tested:
                return None
            rows = [each for each, value in zip(rows, tested, strict=True) if value > tests["gt"]]
        if kind == "count":
            return len(rows)
        values = [reference(fields, given, operands.removeprefix("t."), each) for each in rows]
    if None in values or (not values and kind != "sum"):
        return None
    if kind == "difference":
        return values[0] - values[1]
    if kind == "quotient":
        return Fraction(values[0]) / values[1] if values[1] else None
    return {"sum": sum, "product": math.prod, "largest": max, "smallest": min}[kind](values)


def number(chance):
    return chance.choice(["0", "1", "0.5", "-0.005", f"{chance.randint(-9999, 9999) / 1000:.3f}"])


def random_fields(chance):
    fields = {"a": {"type": "number"}, "b": {"type": "number"}}
    columns = {"b": {"type": "number"}, "c": {"type": "number"}}
    for index in range(8):
        is_column = chance.random() < 0.4
        names = [*fields, *(columns if is_column else ()), number(chance)]
        kind = chance.choice(["sum", "product", "largest", "smallest", "difference", "quotient", "count", "lookup"])
        if kind == "lookup":
            computed = {kind: "size", "values": {"S": chance.choice(names), "M": chance.choice(names)}}
        elif kind in ("difference", "quotient") or (kind != "count" and chance.random() < 0.5):
            computed = {kind: chance.choices(names, k=2)}
        else:
            computed = {kind: "t" if kind == "count" else f"t.{chance.choice(list(columns))}"}
            if chance.random() < 0.5:
                computed["where"] = {chance.choice(list(columns)): {"gt": 0}}
        spec = {"type": "number", "computed": computed}
        if kind in ("quotient", "product") or chance.random() < 0.5:
            spec["decimals"] = chance.randrange(4)
        if not is_column and chance.random() < 0.2:
            spec["shown_when"] = {chance.choice(list(fields)): {"gt": -1}}
        (columns if is_column else fields)[f"x{index}"] = spec

    def shuffled(specs):
        return dict(chance.sample(list(specs.items()), len(specs)))

    size = {"type": "choice", "choices": ["S", "M", "L"]}
    return shuffled(fields | {"size": size, "t": {"type": "table", "columns": shuffled(columns)}})


def random_values(chance, *keys):
    return {key: None if chance.random() < 0.1 else number(chance) for key in keys}


def test_calculations_agree_with_a_plain_reference():
    filled = 0
    for seed in range(150):
        fields = random_fields(chance := Random(seed))
        states = {"A": {"kind": "start", "edit": ["a", "b", "size", "t"], "outcomes": {"GO": {"ends": "complete"}}}}
        run = DryRun(compile_document(Document(format=1, processes={"P": {"fields": fields, "states": states}}))["P"])
        given = {}
        for _ in range(4):
            rows = [random_values(chance, "b", "c") for _ in range(chance.randrange(4))]
            drawn = random_values(chance, "a", "b") | {"size": chance.choice("SML"), "t": rows}
            changes = dict(chance.sample(list(drawn.items()), 2)) if given else drawn
            assert not run.send(Edit("admin", changes) if given else Start("requester", data=changes)).refusal, seed
            given |= changes
            data = run.request.data
            for key in fields.keys() - {"t"}:
                assert data.get(key) == reference(fields, given, key), (seed, key)
                filled += key.startswith("x") and key in data
            kept = [row for row in given["t"] if any(row.values())]
            for row, typed in zip(data.get("t", ()), kept, strict=True):
                for key in fields["t"]["columns"]:
                    assert row.get(key) == reference(fields, given, key, typed), (seed, key)
    assert filled > 1_000
