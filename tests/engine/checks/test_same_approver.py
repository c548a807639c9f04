from dataclasses import replace

import pytest

from engine.checks.quick import findings_with_members
from engine.run.seats.people import People
from tests.engine.checks.designs import design, mended

PEOPLE = People(
    frozenset("abcdefg"), {"G": frozenset("abcg"), "H": frozenset("cdef")}, display_names={"c": "Cleo Example"}
)


def two_steps(first='by: "group:G"', second='by: "group:H"', name="APPROVED", rest=""):
    return design(f"""
        groups: [G, H]
        fields: {{amount: {{type: number, required: true}}}}
        states:
          A: {{kind: start, outcomes: {{{name}: {{{first}, next: SORT}}}}}}
          SORT: {{outcomes: {{ON: {{after: 0, next: [{{to: B, when: {{amount: {{gt: 9}}}}}}, Z]}}}}}}
          B:
            by: "group:H"
            outcomes: {{{name}: {{{second}, next: Z}}, LOOK_AGAIN: {{next: FIX}}, STOP: {{ends: denied}}}}
          FIX: {{by: "group:G", outcomes: {{FIXED: {{next: A}}}}}}
          Z: {{kind: complete}}
        {rest}
    """)


def warnings(process, people=PEOPLE):
    return [finding for finding in findings_with_members(process, people) if finding.code == "same_approver"]


@pytest.mark.parametrize("name", ["APPROVED", "승인", "SIGN"])
@pytest.mark.parametrize("second", ['by: "group:H"', "label: On"])
def test_one_person_in_both_groups_is_named_and_then_excluded(name, second):
    process = two_steps(second=second, name=name)
    [finding] = warnings(process)
    assert (str(finding.place), finding.message.startswith("Cleo Example can decide both")) == (f"B.{name}", True)
    after = mended(process, finding)
    [action] = after.states["B"].outcomes[name].actions
    assert [list(map(str, targets)) for targets in (action.by, action.not_by)] == [["group:H"], ["decider:A"]]
    assert warnings(after) == []


def test_an_action_that_both_approvals_need_is_copied_before_it_is_changed():
    process = two_steps("needs: SIGN", "needs: SIGN", rest='actions: {SIGN: {by: "group:G", count: 2}}')
    after = mended(process, *warnings(process))
    first, second = (after.states[key].outcomes["APPROVED"].actions[0] for key in "AB")
    assert (first.not_by, second.count, list(map(str, second.not_by))) == ((), 2, ["decider:A"])


def test_a_manager_who_is_in_the_next_group():
    process = two_steps("by: manager")
    assert warnings(process, replace(PEOPLE, managers={"a": "d"}))
    assert not warnings(process, replace(PEOPLE, managers={"a": "b"}))


def test_nothing_is_said_of_separate_groups_or_of_one_teams_own_work():
    assert not warnings(two_steps(), replace(PEOPLE, active=PEOPLE.active - {"c"}))
    assert not warnings(two_steps(second='by: "group:G"', name="WORKED"))


@pytest.mark.parametrize("first", ["label: Approved", 'by: "group:G"'])
def test_an_admin_who_decides_by_default(first):
    process = design(f"""
        groups: [G]
        states:
          A: {{kind: start, outcomes: {{APPROVED: {{{first}, next: B}}}}}}
          B: {{outcomes: {{APPROVED: {{ends: complete}}}}}}
    """)
    people = replace(PEOPLE, admins=frozenset("ad"))
    [finding] = warnings(process, people)
    assert warnings(mended(process, finding), people) == []


@pytest.mark.parametrize(("between", "warned"), [("by: requester", True), ("after: 2d", True), ("by: user:x", False)])
def test_the_requester_or_the_clock_between_two_approvals_is_no_second_look(between, warned):
    process = design(f"""
        groups: [G, H]
        states:
          A: {{kind: start, by: "group:G", outcomes: {{APPROVED: {{next: TRIP}}}}}}
          TRIP: {{outcomes: {{SUBMITTED: {{{between}, next: B}}}}}}
          B: {{by: "group:H", outcomes: {{APPROVED: {{ends: complete}}}}}}
    """)
    assert [str(finding.place) for finding in warnings(process)] == ["B.APPROVED"] * warned
