import pytest

from engine.run.history.events import Edited, NotSet
from engine.run.standing.choices import choices
from engine.run.standing.dead_ends import dead_end
from tests.engine.harness import events, play
from tests.engine.run.form.forms import with_fields

# Each is listed before what it depends on.
TRIP = """
    nights: {type: number, computed: {product: [days, 1]}}
    hotel: {required: true, shown_when: {nights: {gt: 1}}}
    days: {type: number, min: 0, shown_when: {kind: {eq: Trip}}}
    kind: {type: choice, choices: [Trip, Other]}
    memo: {}
"""


def test_a_field_that_is_not_shown_is_blank_and_not_asked_for():
    run = play(
        with_fields(TRIP, outcomes="BOOK: {require: days, stays: true}"),
        """
        start: {data: {kind: Trip, days: 3}}, refused: missing_value
        start: {data: {kind: Trip, days: 3, hotel: Ritz}}
        edit: {kind: Other}
        decide: BOOK
        edit: {kind: Trip}
        decide: BOOK, refused: missing_value
        """,
    )
    assert events(run, Edited)[0].changes == {"kind": "Other", "days": None, "nights": None, "hotel": None}


def test_only_null_may_be_given_to_a_field_that_the_result_does_not_show():
    play(
        with_fields(TRIP),
        """
        start: {data: {days: 1}}, refused: read_only
        start: {data: {days: null}}
        edit: {days: 1, kind: Trip}
        edit: {days: 1, kind: Other}, refused: read_only
        """,
    )


@pytest.mark.parametrize(
    ("data", "code"),
    [
        ("days: 1, kind: Other, unknown: 1", "read_only"),
        ("days: -1, kind: Other", "read_only"),
        ("days: 1, kind: Neither", "invalid_value"),
        ("hotel: Ritz, kind: Trip, days: many", "invalid_value"),
        ("nights: 1, kind: Neither", "read_only"),
        ("kind: Trip, days: 1, nights: 1", "read_only"),
        ("kind: Trip, days: 2, unknown: 1", "invalid_value"),
    ],
)
def test_refusals_keep_their_order_but_a_value_must_be_readable_first(data, code):
    play(with_fields(TRIP), f"start: {{data: {{{data}}}}}, refused: {code}")


def test_required_unless_the_condition_is_false():
    play(
        with_fields("amount: {type: number}\nwhy: {required: {amount: {gt: 10}}}"),
        """
        start: {}, refused: missing_value
        start: {data: {amount: 10}}
        edit: {amount: 11}, refused: missing_value
        edit: {amount: 11, why: Because}
        edit: {why: null}, refused: missing_value
        edit: {why: null, amount: 1}
        """,
    )


def test_a_cell_is_required_by_its_own_row_whenever_its_table_changes():
    play(
        with_fields("""
            rate: {type: number}
            t:
              type: table
              columns:
                n: {type: number}
                cost: {type: number, computed: {product: [n, rate]}}
                receipt: {type: file, required: {cost: {gt: 25}}}
        """),
        """
        start: {data: {rate: 1, t: [{n: 26, receipt: a.pdf}, {n: 26}]}}, refused: missing_value
        start: {data: {rate: 1, t: [{n: 26, receipt: a.pdf}, {n: 25}]}}
        edit: {rate: 2}, refused: missing_value
        """,
    )


def setting(field, value, fields=TRIP):
    activities = f"activities: {{SET: {{type: set_field, field: {field}, value: {value}}}}}"
    return with_fields(fields, activities, "DO: {stays: true, then: SET}")


def test_a_field_that_an_activity_makes_shown_and_required_stays_blank_and_refuses_nothing():
    run = play(
        setting("days", 5),
        """
        start: {data: {kind: Trip}}
        decide: DO
        expect: {data: {days: 5, nights: 5, hotel: null}}
        edit: {memo: x, days: 6, hotel: null}
        decide: GO
        """,
    )
    assert events(run, Edited)[0].changes == {"days": 5, "nights": 5}


@pytest.mark.parametrize(
    ("field", "value", "start", "reason"),
    [
        ("days", -1, "kind: Trip", "It must be at least 0."),
        ("days", 1, "kind: Other", "That field does not apply to this request."),
        ("hotel", "null", "kind: Trip, days: 2, hotel: Ritz", "A required field cannot be cleared."),
        ("nights", 1, "kind: Trip", "A calculated field cannot be set."),
    ],
)
def test_an_activity_that_breaks_its_own_fields_rules_changes_nothing_and_says_so(field, value, start, reason):
    run = play(setting(field, value), f"start: {{data: {{{start}}}}}\ndecide: DO")
    assert [(each.field, each.reason) for each in events(run, NotSet)] == [(field, reason)]
    assert not events(run, Edited)


def test_an_activity_may_put_other_fields_out_of_range():
    fields = """
        low: {type: number}
        high: {type: number, min: {field: low}}
        twice: {type: number, max: 10, computed: {product: [low, 2]}}
        memo: {}
    """
    play(
        setting("low", 9, fields),
        """
        start: {data: {high: 1}}
        decide: DO
        edit: {memo: x, high: 1}
        expect: {data: {low: 9, twice: 18}}
        """,
    )
    run = play(setting("high", 1, fields), "start: {data: {low: 2}}\ndecide: DO")
    assert events(run, NotSet)[0].reason == "It must not be less than Low, which is 2."


@pytest.mark.parametrize(
    ("field", "value", "expected"),
    [
        ("day", "today", "2024-01-10"),
        ("memo", "today", "today"),
        ("memo", "'{price}'", "5.00 EUR"),
        ("number", "'{price}'", "5"),
        ("number", "'-{price}'", "-5"),
        ("others", "'{people}'", "[r2, r1]"),
        ("others", "'{actor}'", "[admin]"),
    ],
)
def test_what_an_activity_can_set(field, value, expected):
    fields = """
        day: {type: date}
        memo: {}
        number: {type: number}
        price: {type: number, unit: EUR, decimals: 2}
        people: {type: person, multiple: true}
        others: {type: person, multiple: true}
    """
    script = "start: {data: {price: 5, people: [r2, r1]}}\nwait: 2d\ndecide: DO\n"
    play(setting(field, value, fields), script + f"expect: {{data: {{{field}: {expected}}}}}")


@pytest.mark.parametrize(
    ("fields", "outcome"),
    [
        ("n: {type: number}\nx: {type: number, computed: {sum: n}}", "next: {to: B, when: {x: {gt: 1000}}}"),
        ("n: {type: boolean}\nx: {shown_when: {n: {eq: true}}}", "next: {to: B, when: {x: {eq: a}}}"),
        ("x: {type: date, max: today}", "require: x, next: B"),
        ("x: {type: person, multiple: true, min: 2}", "require: x, next: B"),
        ("x: {type: table, columns: {who: {type: person}}}", "require: x, next: B"),
    ],
)
def test_an_outcome_that_the_form_can_open_is_available_and_no_dead_end(fields, outcome):
    situation = play(with_fields(fields, outcomes=f"ON: {{{outcome}}}")).situation
    _, choice = choices(situation, "admin")
    assert choice.obstacle.code == "missing_value"
    assert choice.available
    assert dead_end(situation, choice.outcome) is None
