from datetime import timedelta

import pytest

from engine.run.history.events import Stayed
from engine.run.history.visits import visits
from tests.engine.harness import events, one_state, play

CLOSING = """
actions: {TWO: {by: group:RED, count: 2}}
states:
  A:
    kind: start
    outcomes:
      BARE: {next: Z}
      PRESET: {next: Z.LOST}
      QUIT: {ends: cancelled}
      DROP: {next: DROPPED}
  Z:
    kind: complete
    outcomes:
      WON: {qualifiers: [EASILY]}
      LOST: {ends: denied, needs: TWO, when: {amount: {gt: 1}}, require: note}
      REOPEN: {next: A}
      COMMENT: {stays: true}
      ARCHIVE: {after: 30d, next: DROPPED}
  DROPPED: {kind: cancelled, outcomes: {GONE: {child_disabled: true}}}
everywhere: {RESTART: {next: A}}
"""


def test_a_move_to_the_same_state_starts_votes_timers_and_reminders_afresh():
    play(
        one_state(
            "GO: {needs: TWO, next: END}, AGAIN: {optional: true, next: A}, LATE: {after: 3h, next: B}",
            "actions: {TWO: {by: group:RED, count: 2}}\nactivities: {NUDGE: {type: note}}",
            "reminders: {after: 2h, run: NUDGE}",
        ),
        """start: {}
        as: r1, decide: GO
        wait: 2h
        decide: AGAIN
        as: r2, decide: GO
        wait: 2h
        expect: {path: [A, A], ran: [NUDGE]}""",
    )


def test_a_staying_outcome_is_recorded_and_runs_its_then_but_is_no_vote_and_ends_no_visit():
    run = play(
        one_state(
            "GO: {needs: TWO, next: END}, FLAG: {by: group:RED, stays: true, then: LOG}",
            "actions: {TWO: {by: group:RED, count: 2}}\nactivities: {LOG: {type: note}}",
        ),
        """start: {}
        as: r1, decide: GO
        as: r1, decide: FLAG
        expect: {path: [A], outcome: null, ran: [LOG]}
        as: r2, decide: GO
        expect: {state: END}""",
    )
    assert [(stay.actor, stay.outcome) for stay in events(run, Stayed)] == [("r1", "FLAG")]


def test_a_staying_outcomes_edit_require_and_qualifiers_work_as_for_a_vote():
    play(
        one_state("FLAG: {stays: true, edit: memo, require: [memo, qualifier], qualifiers: [ODD]}"),
        """start: {}
        decide: FLAG, qualifier: ODD, refused: missing_value
        decide: FLAG, data: {memo: x}, refused: missing_value
        decide: FLAG, data: {memo: x}, qualifier: EVEN, refused: invalid_value
        decide: FLAG, data: {memo: x}, qualifier: ODD
        expect: {data: {memo: x}}""",
    )


def test_require_applies_to_each_vote():
    play(
        one_state("GO: {needs: TWO, require: note, next: END}", "actions: {TWO: {by: group:RED, count: 2}}"),
        """start: {}
        as: r1, decide: GO, note: " ", refused: missing_value
        as: r1, decide: GO, note: Fine
        as: r2, decide: GO, refused: missing_value""",
    )


def test_an_ending_closes_the_request_where_it_is_and_leaves_nothing_on_offer():
    play(CLOSING, "start: {}\ndecide: QUIT\nexpect: {path: [A], status: cancelled, outcome: QUIT, offered: []}")


def test_a_request_stays_open_in_a_closing_state_until_one_of_its_endings_is_recorded():
    play(
        CLOSING,
        """start: {}
        decide: BARE
        expect: {status: open, offered: [WON, REOPEN, COMMENT, RESTART]}
        decide: WON
        expect: {status: complete, qualifier: null}""",
    )


def test_a_closing_state_without_an_enabled_ending_closes_on_arrival():
    play(CLOSING, "start: {}\ndecide: DROP\nexpect: {status: cancelled, outcome: DROP}")


def test_a_preset_ignores_its_endings_people_when_and_require():
    play(CLOSING, "start: {}\ndecide: PRESET\nexpect: {state: Z, status: denied, outcome: LOST}")


@pytest.mark.parametrize("preset", ["REOPEN", "COMMENT"])
def test_only_an_ending_can_be_preset(preset):
    play(CLOSING.replace("Z.LOST", f"Z.{preset}"), "start: {}\ndecide: PRESET\nexpect: {path: [A, Z], status: open}")


def test_a_closed_request_keeps_its_closing_states_own_outcomes_with_next_and_their_timers():
    play(
        CLOSING,
        """start: {}
        decide: PRESET
        expect: {offered: [REOPEN]}
        wait: 30d
        expect: {state: DROPPED, outcome: ARCHIVE, status: cancelled}""",
    )


def test_a_reopened_visit_keeps_its_ending_beside_the_outcome_that_left_it():
    run = play(
        CLOSING,
        """start: {}
        decide: BARE, due: 2d
        decide: WON, qualifier: EASILY, note: Well done
        wait: 1d
        decide: REOPEN
        expect: {status: open}""",
    )
    first, closed, reopened = visits(run.history)
    assert (first.left_by.outcome, closed.left_by.outcome, reopened.ended) == ("BARE", "REOPEN", None)
    assert (closed.ending.outcome, closed.ending.qualifier, closed.ending.note) == ("WON", "EASILY", "Well done")
    assert (closed.due - closed.began, closed.ended - closed.began) == (timedelta(2), timedelta(1))
