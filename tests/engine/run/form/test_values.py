from decimal import Decimal

import pytest

from engine.definition.fields.table import MAX_ROWS
from engine.run.commands import Edit, Start
from engine.run.history.events import Edited, Email, Webhook
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure
from tests.engine.harness import events, one_state, play, process, steps
from tests.engine.run.form.forms import with_fields

ITEMS = with_fields("""
    items:
      type: table
      min: 2
      max: 3
      columns:
        what: {required: true}
        count: {type: number, default: 1, min: 1}
        who: {type: person}
        twice: {type: number, computed: {product: [count, 2]}}
""")
SEVERAL = """
    sizes: {type: choice, multiple: true, choices: [S, M, L], max: 2}
    people: {type: person, multiple: true, min: 2}
"""


def test_rows_without_a_value_are_dropped_and_no_rows_is_blank():
    play(
        ITEMS,
        """
        start: {data: {items: [{}, {what: a}, {what: " ", count: null}, {WHAT: b, count: null}]}}
        expect: {data: {items: [{what: a, count: 1, twice: 2}, {what: b, count: null, twice: null}]}}
        edit: {items: [{}]}
        expect: {data: {items: null}}
        """,
    )


def test_a_command_gives_the_whole_table_and_the_same_table_is_no_change():
    run = play(ITEMS, "start: {data: {items: [{what: a, who: r1}, {what: b}]}}")
    play(run, "edit: {items: [{what: a, who: R1, count: 1.0}, {what: b}]}")
    assert not events(run, Edited)
    play(run, "edit: {items: [{what: b}, {what: a}]}\nexpect: {data: {items: [{what: b}, {what: a, who: null}]}}")


@pytest.mark.parametrize(
    ("rows", "code", "message", "cell"),
    [
        ([{"what": "a"}], "invalid_value", "Items: It needs at least 2 rows.", None),
        ([{"what": "a"}] * 4, "invalid_value", "Items: It takes at most 3 rows.", None),
        ([{"what": "a"}] * (MAX_ROWS + 1), "invalid_value", "Items: It has 1,001 rows, and the limit is 1,000.", None),
        ("a", "invalid_value", "Items: This takes a list of rows, each with a value for its columns.", None),
        ([{"wat": "a"}], "invalid_value", "Row 1 of Items: There is no column “wat”. Did you mean what?", None),
        ([{}, {"count": "x"}], "invalid_value", "Count in row 2 of Items: “x” is not a number.", (1, "count")),
        ([{"who": "zed"}], "invalid_value", "Who in row 1 of Items: There is no active user", (0, "who")),
        ([{"what": {"a": 1}}], "invalid_value", "What in row 1 of Items: This takes one piece", (0, "what")),
        ([{"what": "a"}, {}, {"count": 0}], "invalid_value", "Count in row 3 of Items: It must be at", (2, "count")),
        ([{"what": "a"}, {}, {"count": 1}], "missing_value", "What in row 3 of Items is required.", (2, "what")),
        ([{"count": "x"}, {"twice": 2}], "read_only", "Twice in row 2 of Items is calculated.", (1, "twice")),
    ],
)
def test_a_refusal_names_the_row_as_it_was_given(rows, code, message, cell):
    refusal = DryRun(process(ITEMS)).send(Start("requester", data={"items": rows})).refusal
    assert (refusal.code, refusal.about, refusal.cell) == (code, "items", cell)
    assert refusal.message.startswith(message)


def test_a_table_takes_rows_up_to_its_limit_and_blank_ones_do_not_count():
    run = play(with_fields("t: {type: table, columns: {n: {type: number}}}"))
    assert run.send(Edit("admin", {"t": [{"n": 1}, {}] * MAX_ROWS})).refusal is None
    assert len(run.request.data["t"]) == MAX_ROWS


@pytest.mark.parametrize(
    "expected",
    ["[{what: a}]", "[{what: b}, {what: a}]", "[{}, {}, {}]", "[{}, {count: null}]", "null", "[{no: 1}, {}]"],
)
def test_expecting_other_rows_fails(expected):
    run = play(ITEMS, "start: {data: {items: [{what: a}, {what: b}]}}\nexpect: {data: {items: [{}, {WHAT: b}]}}")
    assert first_failure(run, steps(f"expect: {{data: {{items: {expected}}}}}"))


def test_people_keep_their_order_and_choices_take_that_of_the_list():
    run = play(with_fields(SEVERAL), "start: {data: {sizes: [l, S, L], people: [r2, R1, R2]}}")
    assert run.request.data == {"sizes": ("S", "L"), "people": ("r2", "r1")}
    assert run.process.fields["people"].people_in_order(run.request.data["people"]) == ("r2", "r1")
    play(
        run,
        """
        edit: {sizes: [S, M, L]}, refused: invalid_value
        edit: {sizes: [S, XL]}, refused: invalid_value
        edit: {people: [r1, R1]}, refused: invalid_value
        edit: {people: [r1, nobody_at_all]}, refused: invalid_value
        edit: {sizes: M, people: []}
        expect: {data: {sizes: [M], people: null}}
        """,
    )


def test_a_multiple_field_names_all_its_people_and_tests_ask_whether_a_value_is_shared():
    outcomes = """
        ALL: {needs: EACH, next: B}, BIG: {when: {sizes: {in: [L, M]}}, next: B},
        SMALL: {when: {sizes: {not_in: [L, M]}}, next: B}, R1: {when: {people: {in: R1}}, next: B},
        NONE: {when: {sizes: {empty: true}}, next: B}
    """.replace("\n", "")
    play(
        with_fields(SEVERAL, "actions: {EACH: {by: 'field:people', count: all}}", outcomes),
        """
        start: {data: {people: [r1, r2]}}
        expect: {offered: [GO, ALL, R1, NONE], waiting_for: [admin, r1, r2]}
        edit: {sizes: [S, L], people: [r2, r3]}
        expect: {offered: [GO, ALL, BIG]}
        edit: {sizes: [S]}
        expect: {offered: [GO, ALL, SMALL]}
        """,
    )


def test_decimals_count_without_trailing_zeros():
    play(
        with_fields("price: {type: number, decimals: 2}\nwhole: {type: number, decimals: 0}"),
        """
        start: {data: {price: 1.001}}, refused: invalid_value
        start: {data: {whole: 1.5}}, refused: invalid_value
        start: {data: {price: 1.2500, whole: 100.0}}
        expect: {data: {price: 1.25, whole: 100}}
        """,
    )


def test_a_default_is_for_a_shown_field_that_the_start_does_not_mention():
    fields = with_fields("""
        kind: {type: choice, choices: [A, B], default: A}
        day: {type: date, default: today, shown_when: {kind: {eq: A}}}
        owner: {type: person, default: requester}
        team: {type: person, multiple: true, default: requester}
        word: {default: today, at_start: false}
        rows: {type: table, default: [{n: 1}], columns: {n: {type: number}, by: {type: person, default: requester}}}
    """)
    play(
        fields,
        """
        start: {}, as: r1
        expect: {data: {kind: A, day: 2024-01-08, owner: r1, team: [r1], word: today, rows: [{n: 1, by: r1}]}}
        edit: {kind: B, owner: null}
        edit: {kind: A, rows: [{n: 2}, {n: 3, by: null}]}
        expect: {data: {day: null, owner: null, rows: [{by: r1}, {by: null}]}}
        """,
    )
    play(fields, "start: {data: {kind: null, owner: ''}}\nexpect: {data: {kind: null, day: null, owner: null}}")


def test_texts_and_webhooks_carry_rows_several_values_and_units():
    run = play(
        one_state(
            "GO: {next: B}",
            """
            fields:
              people: {type: person, multiple: true}
              items: {type: table, columns: {what: {}, cost: {type: number, unit: EUR, decimals: 2}}}
              total: {type: number, unit: EUR, decimals: 2, computed: {sum: items.cost}}
            activities:
              TELL: {type: email, to: "field:people", subject: "{total} for {people}", text: "{items}"}
              HOOK: {type: webhook, endpoint: ERP}
            """,
            "on_enter: [TELL, HOOK]",
        ),
        "start: {data: {people: [r2, r1], items: [{cost: 1.5, what: Tea}, {cost: 2}]}}",
    )
    [mail], [hook] = events(run, Email), events(run, Webhook)
    assert (mail.to, mail.subject) == ({"r1", "r2"}, "3.50 EUR for r2, r1")
    assert mail.text == "What: Tea; Cost: 1.50 EUR\nCost: 2.00 EUR"
    rows = [{"what": "Tea", "cost": "1.5"}, {"cost": "2"}]
    assert hook.payload["data"] == {"people": ["r2", "r1"], "items": rows, "total": "3.50"}
    assert run.request.data["total"] == Decimal("3.5")
