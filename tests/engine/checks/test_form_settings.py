import pytest

from engine.checks.quick import quick_findings
from engine.definition.compile import compile_process
from engine.definition.design import Design
from engine.definition.editing.renaming import with_key_changed
from engine.definition.editing.workbench import Workbench
from engine.definition.spec.places import Place
from engine.definition.spec.references import references_to
from engine.formats.errors import FileError
from tests.engine.harness import document, one_state, process
from tests.engine.run.form.forms import with_fields

GIVEN = """
n: {type: number}
day: {type: date}
size: {type: choice, choices: [S, L]}
t: {type: table, columns: {cost: {type: number}, what: {}}}
"""


def errors(subject):
    subject = process(subject) if isinstance(subject, str) else subject
    return [(each.code, str(each.place), each.message) for each in quick_findings(subject) if each.severity == "error"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("type: table", "no column to fill in"),
        ("type: table, min: 1.5, columns: [a]", "not a whole number"),
        ("type: table, min: 3, max: 2, columns: [a]", "nothing fits"),
        ("type: table, min: {field: n}, columns: [a]", "cannot have N as a bound"),
        ("type: table, columns: {a: {type: choice}}", "Column A of X has no choices"),
        ("type: table, columns: {a: {type: number, min: {field: day}}}", "Column A of X cannot have Day"),
        ("type: table, columns: {a: {}, b: {required: {a: {gt: 1}}}}", "Column B of X has a condition"),
        ("type: table, default: [{a: 0}], columns: {a: {type: number, min: 1}}", "default that does not fit"),
        ("columns: [a]", "is not a table"),
        ("multiple: true", "only a choice or a person"),
        ("type: choice, choices: [a], max: 1", "has a range"),
        ("decimals: 0", "not a number field"),
        ("type: date, unit: EUR", "not a number field"),
        ("type: number, max: today", "not a number"),
        ("type: number, max: {field: day}", "cannot have Day as a bound"),
        ("type: number, max: {field: x}", "itself as a bound"),
        ("type: number, decimals: 0, default: 1.5", "default that does not fit"),
        ("type: number, default: today", "default that does not fit"),
        ("type: file, default: a.pdf", "default that does not fit"),
        ("at_start: false, required: {n: {gt: 1}}", "cannot be given at the start"),
        ("required: {requester: {in: admins}}", "Only fields can be tested"),
        ("shown_when: {manager: {empty: true}}", "Only fields can be tested"),
        ("shown_when: {t: {eq: 1}}", "cannot be tested with eq"),
        ("shown_when: {x: {empty: true}}", "X depends on itself"),
        ("computed: {sum: [n, 1]}", "takes a number field"),
        ("type: number, computed: {days_after: [day, 1]}", "takes a date field"),
        ("type: number, computed: {}", "exactly one"),
        ("type: number, computed: {sum: n, product: n}", "exactly one"),
        ("type: number, computed: {sum: [day, n]}", "A sum takes numbers"),
        ("type: number, computed: {sum: t.what}", "A sum takes numbers"),
        ("type: number, computed: {sum: n.cost}", "N is not a table"),
        ("type: number, computed: {sum: [t.cost, n]}", "stands alone"),
        ("type: number, computed: {sum: n, where: {n: {gt: 1}}}", "Only a calculation over a table"),
        ("type: number, computed: {sum: t.cost, where: {what: {gt: 1}}}", "cannot be tested"),
        ("type: number, computed: {count: size}", "can be counted"),
        ("type: number, computed: {difference: [day, n]}", "two numbers, or two dates"),
        ("type: number, computed: {difference: [n, n, n]}", "two numbers, or two dates"),
        ("type: number, computed: {quotient: [n, 2]}", "decimals"),
        ("type: number, computed: {lookup: size}", "A lookup takes"),
        ("type: number, computed: {lookup: n, values: {1: 1}}", "A lookup takes"),
        ("type: number, computed: {lookup: size, values: {XL: 1}}", "not one of the choices"),
        ("type: number, computed: {lookup: size, values: {S: 1, s: 2}}", "one choice twice"),
        ("type: number, computed: {sum: n, values: {S: 1}}", "Only a lookup"),
        ("type: number, required: true, computed: {sum: n}", "cannot be required"),
        ("type: number, default: 1, computed: {sum: n}", "takes no default"),
    ],
)
def test_a_bad_setting_is_reported_once_at_its_field(settings, words):
    [(code, place, message)] = errors(with_fields(f"{GIVEN}x: {{{settings}}}"))
    assert (code, place) == ("bad_setting", "field:x")
    assert words in message


@pytest.mark.parametrize(
    "settings",
    [
        "type: number, computed: {sum: [n, gone]}",
        "type: number, computed: {sum: gone.cost}",
        "type: number, computed: {sum: t.gone}",
        "type: number, computed: {count: gone}",
        "type: number, computed: {count: t, where: {gone: {gt: 1}}}",
        "type: number, computed: {lookup: size, values: {S: gone}}",
        "type: number, min: {field: gone}",
        "shown_when: {gone: {eq: 1}}",
        "required: {gone: {eq: 1}}",
        "type: table, columns: {a: {required: {gone: {eq: 1}}}}",
        "type: table, columns: {a: {}, b: {type: number, computed: {sum: gone}}}",
        "type: table, columns: {a: {type: number, max: {field: gone}}}",
    ],
)
def test_a_name_that_does_not_exist(settings):
    [(code, place, message)] = errors(with_fields(f"{GIVEN}x: {{{settings}}}"))
    assert (code, place) == ("unknown_reference", "field:x")
    assert "the key gone" in message


def test_a_circle_names_its_fields():
    [(code, _, message)] = errors(
        with_fields("""
            bystander: {type: number, computed: {sum: total}}
            rate: {type: number, shown_when: {total: {gt: 1}}}
            t: {type: table, columns: {n: {type: number}, cost: {type: number, computed: {product: [n, rate]}}}}
            total: {type: number, computed: {sum: t.cost}}
        """)
    )
    assert code == "bad_setting"
    assert [name in message for name in ("Rate", "Cost in T", "Total", "circle", "Bystander")] == [True] * 4 + [False]


@pytest.mark.parametrize(
    ("outcome", "state", "activity", "place"),
    [
        ("edit: x", "", "field: n, value: 1", "A.GO"),
        ("require: x", "", "field: n, value: 1", "A.GO"),
        ("", "edit: x", "field: n, value: 1", "A"),
        ("", "", "field: x, value: 1", "activity:SET"),
        ("", "", "field: n, value: today", "activity:SET"),
        ("", "", "field: day, value: today", None),
    ],
)
def test_a_computed_field_is_asked_for_and_set_nowhere(outcome, state, activity, place):
    fields = "fields: {n: {type: number}, day: {type: date}, x: {type: number, computed: {sum: n}}}"
    settings = f"{fields}\nactivities: {{SET: {{type: set_field, {activity}}}}}"
    found = errors(one_state(f"GO: {{next: B, {outcome}}}", settings, state))
    assert [each[:2] for each in found] == [("bad_setting", place)] * bool(place)


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ("type: table", "type cannot be “table”"),
        ("at_start: false", "“at_start” is not a setting"),
        ("shown_when: {a: {eq: 1}}", "“shown_when” is not a setting"),
        ("visible_to: requester", "“visible_to” is not a setting"),
        ("min: {feild: a}", "Did you mean field?"),
        ("required: maybe", "required takes true or false"),
        ("decimals: 21", "from 0 to 20"),
        ("computed: {sum: a + b}", "is not a number, a field or TABLE.COLUMN"),
    ],
)
def test_what_a_column_cannot_say_is_refused_with_the_file(column, words):
    with pytest.raises(FileError) as refused:
        document(one_state("GO: {next: B}", f"fields: {{t: {{type: table, columns: {{a: {{{column}}}}}}}}}"))
    assert words in str(refused.value)


NAMING = """
    rate: {type: number}
    cap: {type: number, min: {field: rate}, required: {rate: {gt: 1}}, shown_when: {rate: {empty: false}}}
    own:
      type: table
      columns: {rate: {type: number}, n: {type: number, max: {field: rate}, required: {rate: {gt: 1}}}}
    other:
      type: table
      columns: {n: {type: number, max: {field: rate}}, m: {type: number, computed: {sum: [n, rate]}}}
    total: {type: number, computed: {sum: own.rate, where: {rate: {gt: 1}}}}
    day: {type: date, computed: {days_after: [started, RATE]}}
"""


def test_a_renamed_field_is_followed_except_where_its_name_is_a_columns():
    read = document(with_fields(NAMING))
    spec = read.processes["P"]
    assert {str(each.source) for each in references_to(spec, Place("field", "rate"))} == {
        *("field:cap", "field:other", "field:day", "A")
    }
    renamed = with_key_changed(with_key_changed(spec, Place("field", "rate"), "fee"), Place("field", "own"), "lines")
    assert renamed.fields["lines"] == spec.fields["own"]
    assert renamed.fields["total"].computed.plain() == {"sum": "lines.rate", "where": {"rate": {"gt": 1}}}
    assert renamed.fields["day"].computed.days_after == ("started", "fee")
    assert errors(compile_process("P", renamed, read.library)) == []


def test_a_deleted_field_is_reported_and_a_new_one_does_not_take_the_place_of_a_word():
    read = document(with_fields(NAMING))
    bench = Workbench(Design("P", read.processes["P"], read.library), *[lambda *_: ()] * 3)
    assert [bench.new_place(Place("field"), name).key for name in ("Started", "Today")] == ["started_2", "today_2"]
    bench.remove(Place("field", "rate"))
    [(code, place, message)] = errors(compile_process("P", bench.spec, read.library))
    assert (code, place) == ("unknown_reference", "field:cap")
    assert "3 other places" in message


@pytest.mark.parametrize(("least", "is_short"), [(1, True), (2, False)])
def test_a_multiple_field_brings_as_many_people_as_it_must_hold(least, is_short):
    fields = f"fields: {{team: {{type: person, multiple: true, required: true, min: {least}}}}}"
    subject = process(one_state("GO: {needs: TWO, next: B}", fields + "\nactions: {TWO: {by: 'field:team', count: 2}}"))
    assert any(each.code == "too_few_people" for each in quick_findings(subject)) == is_short
