import pytest

from engine.checks.thorough import check
from tests.engine.checks.designs import design, found

HIDDEN = """
    groups: [A, B]
    fields: {account: {visible_to: [READERS]}}
    states:
      CHECK: {kind: start, by: group:A, outcomes: {OK: {next: PAY}}}
      PAY: {by: BY, edit: account, outcomes: {PAID: {require: account, ends: complete}, REFUSED: {ends: denied}}}
"""
BY_ROWS = """
    fields:
      items: {type: table, required: true, columns: {cost: {type: number, required: true}}}
      total: {type: number, computed: {sum: items.cost}}
      quote: {type: file, required: true, shown_when: {total: {gt: 5000}}}
    states:
      REVIEW: {kind: start, edit: EDIT, outcomes: {APPROVED: {ends: complete}}}
"""


def hidden(readers, by):
    return design(HIDDEN.replace("READERS", readers).replace("BY", by))


@pytest.mark.parametrize(
    ("readers", "by"), [("group:B", "group:A"), ("group:B", "[group:A, group:B]"), ("requester", "manager")]
)
def test_an_outcome_requires_what_a_decider_may_not_see(readers, by):
    [finding] = found(hidden(readers, by), "cannot_fill")
    assert (str(finding.place), finding.severity) == ("PAY.PAID", "error")
    assert (finding.scenario[-1].decide, finding.scenario[-1].refused) == ("PAID", "missing_value")


@pytest.mark.parametrize(("readers", "by"), [("group:B", "group:B"), ("group:A", "decider:CHECK")])
def test_those_who_see_it_can_fill_it_in(readers, by):
    assert found(hidden(readers, by), "cannot_fill") == []


def test_what_is_never_blank_is_not_asked_for():
    text = HIDDEN.replace("READERS]", "group:B], required: true").replace("BY", "group:A")
    assert found(design(text), "cannot_fill") == []


def test_rows_make_a_field_required_that_is_not_open_there():
    [finding] = found(design(BY_ROWS.replace("EDIT", "items")), "cannot_fill")
    assert sum(float(row["cost"]) for row in finding.scenario[-1].data["items"]) > 5000
    assert found(design(BY_ROWS.replace("EDIT", "[items, quote]")), "cannot_fill") == []


def test_an_open_field_that_they_may_not_see_does_not_help():
    text = BY_ROWS.replace("EDIT", "[items, quote]").replace("type: file,", "type: file, visible_to: requester,")
    [finding] = found(design(text), "cannot_fill")
    assert "may not see" in str(finding.message)


def test_a_field_that_no_request_there_can_need_is_not_asked_for():
    text = """
        fields:
          sick: {type: boolean, required: true}
          days: {type: number, required: true}
          proof: {type: file, shown_when: {sick: {eq: true}}, required: {days: {gt: 3}}}
        states:
          A: {kind: start, outcomes: {GO: {next: [{to: Z, when: {sick: {eq: true}}}, {to: B, otherwise: true}]}}}
          B: {edit: days, outcomes: {GO: {next: Z}}}
          Z: {kind: complete}
    """
    assert not check(design(text)).errors
    assert found(
        design(text.replace("when: {sick: {eq: true}}}, {to: B", "when: {sick: {eq: false}}}, {to: B")), "cannot_fill"
    )
