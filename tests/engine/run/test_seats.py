"""Stand-ins, hand-overs and the record of who was eligible."""

from dataclasses import replace
from datetime import timedelta

import pytest

from engine.run.commands import AddStakeholders, Decide, HandOver, RemoveStakeholders
from engine.run.history.events import MAX_ELIGIBLE_NAMED, NotSet, Taken
from engine.run.seats.people import Absence
from engine.run.standing.waiting import is_visible, waiting_for
from tests.engine.harness import events, one_state, play, refusal_code

WITHDRAWABLE = "everywhere: {WITHDRAW: {by: requester, next: END}}"
TWO_RED = 'actions: {TWO: {by: "group:RED", count: 2}, ALL: {by: "group:RED", count: all}}'


def change(run, **people):
    run.people = replace(run.people, **people)


def test_a_stand_in_neither_sees_nor_withdraws_the_absent_persons_own_request():
    run = play(
        one_state("GO: {by: manager, next: B}", WITHDRAWABLE),
        """
        start: {}
        away: {requester: other}
        as: other, decide: WITHDRAW, refused: not_allowed
        """,
    )
    assert not is_visible(run.situation, "other")


def test_a_stand_in_acts_in_the_absent_persons_own_request_while_it_waits_for_them():
    script = "start: {}\naway: {requester: other}\nas: other, decide: GO\nexpect: {state: B}"
    play(one_state("GO: {by: requester, next: B}"), script)


@pytest.mark.parametrize(
    "outcome",
    ["{by: 'user:b1', optional: true, next: B}", "{by: 'user:b1', stays: true}", "{also_by: 'user:b1', next: B}"],
)
def test_a_stand_in_has_no_part_where_the_absent_person_is_only_allowed(outcome):
    script = "start: {}\naway: {b1: other}\nas: other, decide: EXTRA, refused: not_allowed"
    run = play(one_state(f"GO: {{by: manager, next: B}}, EXTRA: {outcome}"), script)
    assert (is_visible(run.situation, "b1"), is_visible(run.situation, "other")) == (True, False)


def test_a_stand_in_changes_their_own_vote_and_never_the_absent_persons():
    run = play(
        one_state("GO: {needs: ALL, next: B}, NO: {needs: ALL, next: END}", TWO_RED, "edit: amount"),
        """
        start: {}
        as: r1, decide: GO
        away: {r1: b1, r2: other}
        as: b1, decide: "NO", refused: not_allowed
        as: b1, edit: {amount: 5}, refused: not_allowed
        as: other, decide: "NO"
        as: other, decide: GO
        as: r3, decide: GO
        as: both, decide: GO
        expect: {state: B}
        """,
    )
    assert not is_visible(run.situation, "b1")


@pytest.mark.parametrize("decided_by", ["by: 'user:r1'", "needs: TWO"])
def test_what_a_stand_in_sees_ends_with_that_absence(decided_by):
    run, day = play(one_state(f"GO: {{{decided_by}, next: B}}", TWO_RED)), timedelta(days=1)
    first, second = (Absence("r1", "other", run.now + n * day, run.now + (n + 1) * day) for n in (0, 2))
    change(run, absences=(first, second))
    play(run, "as: other, decide: GO")
    seen = []
    for _ in range(3):
        seen.append(is_visible(run.situation, "other"))
        play(run, "wait: 1d")
    assert seen == [True, False, False]
    assert is_visible(run.situation, "r1")


def hand(run, seat, to):
    assert refusal_code(run, HandOver("admin", seat, to, "Away")) is None


def test_a_managers_seat_stays_handed_on_whoever_becomes_the_manager():
    run = play(one_state("GO: {by: manager, next: A}"))
    hand(run, "boss", "other")
    for managers in ({"requester": "r1"}, {}, {"requester": "other"}, {"requester": "r1"}):
        change(run, managers=managers)
        assert waiting_for(run.situation) == {"other"}
    assert refusal_code(run, Decide("r1", "GO")) == "not_allowed"
    hand(run, "other", "boss")
    assert waiting_for(run.situation) == {"boss"}
    play(run, "as: boss, decide: GO\nexpect: {waiting_for: [r1]}")


def test_a_members_seat_stays_handed_on_after_they_leave_the_group():
    run = play(one_state("GO: {needs: ALL, next: B}", TWO_RED))
    hand(run, "r1", "other")
    play(run, "leave: {r1: RED}\njoin: {b1: RED}\nexpect: {waiting_for: [other, r2, r3, both, b1]}")


def test_a_completed_outcome_records_who_was_eligible():
    script = "start: {}\nleave: {r3: RED}\nas: r1, decide: GO\nas: r2, decide: GO"
    [taken] = events(play(one_state("GO: {needs: TWO, next: B}", TWO_RED), script), Taken)
    assert taken.eligible == ({"action": "TWO", "takes": 2, "count": 3, "people": ("both", "r1", "r2")},)


def test_of_a_large_group_it_records_the_count_and_the_voters():
    run = play(one_state("GO: {needs: TWO, next: B}", TWO_RED))
    crowd = frozenset(f"n{number}" for number in range(MAX_ELIGIBLE_NAMED + 1))
    change(run, active=run.people.active | crowd, groups={"RED": crowd})
    for voter in ("n1", "n7"):
        run.send(Decide(voter, "GO"))
    assert events(run, Taken)[0].eligible == (
        {"action": "TWO", "takes": 2, "count": len(crowd), "people": ("n1", "n7")},
    )


def test_an_admin_removes_a_stakeholder_even_a_deactivated_one():
    run = play(one_state("GO: {next: B}"))
    run.send(AddStakeholders("admin", ("other", "b1")))
    change(run, active=run.people.active - {"b1"})
    assert refusal_code(run, RemoveStakeholders("other", ("b1",))) == "not_allowed"
    assert refusal_code(run, RemoveStakeholders("admin", ("other", "r1"))) == "invalid_value"
    assert refusal_code(run, RemoveStakeholders("admin", ("OTHER", "b1"))) is None
    assert not run.request.stakeholders
    assert not is_visible(run.situation, "other")


@pytest.mark.parametrize(("value", "reason"), [("20000", "10"), ("many", "number"), ("null", "cannot be cleared")])
def test_a_set_field_that_does_not_fit_says_so(value, reason):
    settings = f"""
    fields: {{amount: {{type: number, max: 10000, required: true}}}}
    activities: {{SET: {{type: set_field, field: amount, value: {value}}}}}
    """
    script = "start: {data: {amount: 1}}\nexpect: {data: {amount: 1}, ran: [SET]}"
    [event] = events(play(one_state("GO: {next: B}", settings, "on_enter: SET"), script), NotSet)
    assert (event.field, reason in event.reason) == ("amount", True)
