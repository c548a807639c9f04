import pytest

from engine.checks.quick import quick_findings
from tests.engine.checks.designs import codes
from tests.engine.harness import process

WARNING = ("requester_sets_timer", "A")


def design(late="next: Z", fields="day: {type: date}", more="", rest=""):
    return f"""
        fields: {{{fields}}}
        {rest}
        states:
          A:
            kind: start
            due_in: {{field: day, before: 3bd}}
            outcomes: {{GO: {{next: Z}}, LATE: {{after: due, {late}}}, {more}}}
          Z: {{kind: complete, outcomes: {{YES: {{}}, NO: {{ends: denied}}}}}}
          NO: {{kind: denied}}
    """


@pytest.mark.parametrize(
    ("late", "warns"),
    [
        *((each, True) for each in ("next: Z", "ends: complete", "next: Z.YES", "next: [NO, Z]", "next: previous")),
        *((each, False) for each in ("next: NO", "ends: denied", "ends: cancelled", "next: Z.NO")),
    ],
)
def test_only_a_timer_that_does_not_refuse_is_warned_of(late, warns):
    assert (WARNING in codes(design(late))) == warns


LATER = "day: {type: date, at_start: false}"


@pytest.mark.parametrize(
    ("settings", "warns"),
    [
        ({"fields": LATER, "more": "SET: {stays: true, edit: day}"}, False),
        ({"fields": LATER, "more": "SET: {by: requester, stays: true, edit: day}"}, True),
        ({"fields": LATER, "more": "SET: {stays: true, edit: day}", "rest": "own_requests: true"}, True),
        ({"fields": "own: {type: date}, day: {type: date, computed: {days_after: [own, 1]}}"}, True),
        ({"fields": "day: {type: date, computed: {days_after: [started, 9]}}"}, False),
        (
            {
                "fields": f"own: {{type: date}}, {LATER}",
                "rest": "activities: {C: {type: set_field, field: day, value: '{own}'}}",
            },
            True,
        ),
    ],
)
def test_the_date_must_be_up_to_the_requester(settings, warns):
    assert (WARNING in codes(design(**settings))) == warns


def test_the_requesters_date_is_followed_through_a_computed_column():
    design = process("""
    fields:
      day: {type: date}
      legs:
        type: table
        at_start: false
        columns: {nights: {type: number}, back: {type: date, computed: {days_after: [day, nights]}}}
      last: {type: date, computed: {largest: legs.back}}
    states:
      A: {kind: start, by: group:RED, edit: legs, outcomes: {GO: {next: B}}}
      B: {due_in: {field: last}, outcomes: {OK: {after: due, ends: complete}}}
    """)
    assert "requester_sets_timer" in [finding.code for finding in quick_findings(design)]
