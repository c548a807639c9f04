from dataclasses import replace
from datetime import timedelta

import pytest

from engine.run.standing.waiting import is_stuck, is_visible
from tests.engine.harness import one_state, play

ALL = "actions: {ALL: {by: group:BLUE, count: all}}"


def seen_by(run):
    return {name for name in run.cast if is_visible(run.situation, name)} - {"requester", "admin"}


def test_optional_staying_and_everywhere_outcomes_are_not_awaited():
    play(
        one_state(
            "GO: {by: user:r1, next: END}, VETO: {by: user:r2, optional: true, next: B},"
            "ADD: {by: user:r3, stays: true}",
            "everywhere: {DROP: {by: requester, next: END}}",
        ),
        "start: {}\nexpect: {offered: [GO, VETO, ADD, DROP], waiting_for: [r1]}",
    )


def test_it_waits_only_for_those_without_a_vote_who_would_fill_a_missing_seat():
    play(
        one_state("GO: {needs: [R, B], next: END}", "actions: {R: {by: group:RED}, B: {by: group:BLUE}}"),
        "start: {}\nas: r1, decide: GO\nexpect: {waiting_for: [b1, both]}",
    )


def test_a_closed_request_waits_for_nobody_even_if_it_can_be_reopened():
    play(
        "states: {A: {kind: start, outcomes: {GO: {next: Z}}}, Z: {kind: denied, outcomes: {REOPEN: {next: A}}}}",
        "start: {}\ndecide: GO\nexpect: {offered: [REOPEN], waiting_for: [], stuck: false}",
    )


def test_a_split_vote_is_stuck_whatever_the_timers_and_waits_for_its_voters():
    play(
        one_state("GO: {needs: ALL, next: END}, STOP: {needs: ALL, next: B}, LATE: {after: 1d, next: END}", ALL),
        """start: {}
        as: b1, decide: GO
        expect: {stuck: false, waiting_for: [both]}
        as: both, decide: STOP
        expect: {stuck: true, waiting_for: [b1, both]}""",
    )


def test_also_by_does_not_keep_a_request_from_being_stuck():
    play(one_state("GO: {by: group:EMPTY, also_by: admins, next: END}"), "start: {}\nexpect: {stuck: true}")


@pytest.mark.parametrize(
    ("outcomes", "stuck"),
    [
        ("", "true"),
        ("GO: {child_disabled: true, next: END}", "true"),
        ("GO: {when: {amount: {gt: 1}}, next: END}", "true"),
        ("GO: {after: 1d, when: {amount: {gt: 1}}, next: END}", "true"),
        ("GO: {optional: true, by: group:EMPTY, next: END}", "true"),
        ("GO: {optional: true, next: END}", "false"),
        ("GO: {after: 1d, next: END}", "false"),
    ],
)
def test_a_state_with_no_outcome_of_its_own_left_is_stuck(outcomes, stuck):
    play(
        one_state(outcomes, "everywhere: {DROP: {by: requester, next: END}}"),
        f"start: {{data: {{amount: 1}}}}\nexpect: {{stuck: {stuck}}}",
    )


def test_a_timer_that_a_late_worker_has_yet_to_take_is_not_stuck():
    run = play(one_state("GO: {after: 1d, next: END}"))
    run.now += timedelta(days=2)
    assert not is_stuck(run.situation)


def test_a_request_is_visible_to_its_requester_its_admins_and_those_eligible_now():
    run = play(one_state("GO: {by: group:BLUE, also_by: manager, next: B}"), "start: {}\naway: {b1: other}")
    assert is_visible(run.situation, "requester")
    assert is_visible(run.situation, "admin")
    assert seen_by(run) == {"b1", "both", "boss", "other"}
    assert seen_by(play(run, "as: both, decide: GO")) == {"both"}


def test_a_request_is_visible_to_its_stakeholders_and_to_visible_to():
    settings = "visible_to: group:BLUE\nactivities: {WATCH: {type: add_stakeholders, to: manager}}"
    assert seen_by(play(one_state("GO: {next: END}", settings, "on_enter: WATCH"))) == {"b1", "both", "boss"}


def test_a_voter_still_sees_it_once_the_vote_is_void_and_they_have_left_the_group():
    run = play(
        one_state("GO: {needs: ALL, next: B}", ALL, "edit: amount"),
        "start: {}\nas: b1, decide: GO\nas: both, edit: {amount: 2}\nleave: {b1: BLUE, both: BLUE}",
    )
    assert seen_by(run) == {"b1"}


def test_a_voter_whom_a_timer_overtook_still_sees_it():
    run = play(
        one_state("GO: {by: manager, edit: amount, next: END}, BIG: {after: 0, when: {amount: {gt: 1}}, next: B}"),
        "start: {}\nas: boss, decide: GO, data: {amount: 2}\nexpect: {state: B}",
    )
    assert seen_by(run) == {"boss"}


def test_a_deactivated_user_sees_nothing():
    run = play(one_state("GO: {next: END}"))
    run.people = replace(run.people, active=run.people.active - {"requester"})
    assert not is_visible(run.situation, "requester")
