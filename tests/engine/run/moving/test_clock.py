from datetime import timedelta

import pytest

from engine.run.commands import Decide, Wait
from engine.run.history.events import Entered, Parked, Reminded
from tests.engine.harness import events, one_state, play, refusal_code

NUDGE = "activities: {NUDGE: {type: email, to: waiting}}"
BIG = "when: {amount: {gt: 1}}"


def chain(length, first="after: 0"):
    states = "".join(f"  S{n}: {{outcomes: {{ON: {{after: 0, next: S{n + 1}}}}}}}\n" for n in range(1, length))
    start = f"  S0: {{kind: start, outcomes: {{ON: {{{first}, next: S1}}, QUIT: {{ends: cancelled}}}}}}\n"
    return f"states:\n{start}{states}  S{length}: {{kind: complete}}"


def test_the_movers_due_applies_only_where_the_resting_state_has_none():
    play(
        """
        states:
          A: {kind: start, due_in: 4h, outcomes: {GO: {next: ROUTER}}}
          ROUTER: {due_in: 1h, outcomes: {ON: {after: 0, next: B}}}
          B: {outcomes: {BACK: {next: A}}}
        """,
        """start: {}
        expect: {due: "2024-01-08T13:00:00Z"}
        decide: GO, due: 1bd
        expect: {state: B, due: "2024-01-08T17:00:00Z"}
        decide: BACK, due: 9d
        expect: {due: "2024-01-08T13:00:00Z"}""",
    )


def test_after_due_follows_due_in_and_never_the_movers_due():
    play(
        one_state("LATE: {after: due, next: END}", state="due_in: 2h"),
        "start: {}\nwait: 2h\nexpect: {state: END, due: null}",
    )
    play(
        one_state("GO: {next: A}, LATE: {after: due, next: END}"),
        "start: {}\ndecide: GO, due: 1h\nwait: 2h\nexpect: {state: A}",
    )


def test_people_take_a_timed_outcome_only_if_it_names_them_itself():
    play(
        one_state("LATE: {after: 1d, next: B}, AUTO: {after: 2d, by: manager, next: END}", state="by: manager"),
        "start: {}\nas: boss, decide: LATE, refused: not_offered\nas: boss, decide: AUTO",
    )


def test_the_clock_follows_the_first_usable_option_and_require_does_not_apply():
    play(
        one_state(f"LATE: {{after: 1h, require: [note, memo], next: [{{to: A, {BIG}}}, B, END]}}"),
        "start: {data: {amount: 1}}\nwait: 59m\nexpect: {state: A}\nwait: 1m\nexpect: {path: [A, B]}",
    )


@pytest.mark.parametrize("timed", [f"{BIG}, next: B", f"next: {{to: B, {BIG}}}"], ids=["its when", "its option"])
@pytest.mark.parametrize("amount", ["1", "null"])
def test_a_timer_held_back_by_data_is_taken_the_moment_the_data_allows(timed, amount):
    run = play(
        one_state(f"GO: {{next: END}}, LATE: {{after: 1h, {timed}}}", state="edit: amount"),
        f"start: {{data: {{amount: {amount}}}}}\nwait: 1d\nexpect: {{state: A}}",
    )
    play(run, "edit: {amount: 2}\nexpect: {state: B}")
    assert events(run, Entered)[-1].at == run.now


def test_an_unknown_option_holds_the_clock_back_though_another_is_usable():
    play(one_state(f"LATE: {{after: 0, next: [B, {{to: END, {BIG}}}]}}"), "start: {}\nexpect: {state: A}")


def test_a_blank_amount_never_skips_an_approver():
    play(
        one_state(
            f"GO: {{next: END}}, HOLD: {{optional: true, next: A}}, ESCALATE: {{after: 0, {BIG}, next: B}}",
            state="edit: amount",
        ),
        """start: {}
        decide: GO, refused: missing_value
        decide: HOLD
        decide: GO, data: {amount: 2}
        expect: {state: B, outcome: ESCALATE}
        start: {}
        decide: GO, data: {amount: 1}
        expect: {state: END}""",
    )


def test_the_earlier_timer_wins_and_ties_go_by_order():
    play(
        one_state("LAST: {after: 2d, next: B}, FIRST: {after: 24h, ends: denied}, TIED: {after: 1d, next: B}"),
        "start: {}\nwait: 9d\nexpect: {outcome: FIRST, status: denied}",
    )


def test_a_reminder_runs_after_so_long_and_then_repeats_while_the_request_is_open_in_that_visit():
    run = play(
        one_state("QUIT: {ends: cancelled}", NUDGE, "reminders: [{after: 3h, every: 1h, run: NUDGE}, {after: 1h}]"),
        "start: {}\nwait: 5h\nexpect: {sent: {NUDGE: [admin]}}\ndecide: QUIT\nwait: 9d",
    )
    assert [reminder.at.hour for reminder in events(run, Reminded)] == [10, 12, 13, 14]


def test_at_the_same_instant_an_outcome_goes_first_and_the_reminder_is_dropped():
    play(
        one_state("LATE: {after: 1h, next: B}", NUDGE, "reminders: {after: 1h, run: NUDGE}"),
        "start: {}\nwait: 1h\nexpect: {state: B, ran: []}",
    )


@pytest.mark.parametrize("every", ["1h", "1bh"])
def test_after_downtime_missed_repeats_send_one_message_and_keep_their_rhythm(every):
    run = play(one_state("GO: {next: B}", NUDGE, f"reminders: {{after: 1h, every: {every}, run: NUDGE}}"))
    run.now += timedelta(days=2, minutes=30)
    run.send(Wait())
    assert len(events(run, Reminded)) == 1
    assert run.request.wake_at == run.now + timedelta(minutes=30)


def test_a_command_first_takes_what_is_due_at_its_own_time_and_that_stays_done_if_it_is_refused():
    run = play("""
        states:
          A: {kind: start, outcomes: {GO: {next: C}, LATE: {after: 1h, next: B}}}
          B: {outcomes: {LATE: {after: 2h, next: C}}}
          C: {kind: denied}
        """)
    run.now += timedelta(days=1)
    assert refusal_code(run, Decide("admin", "GO")) == "not_offered"
    assert [(entry.state, entry.at.hour) for entry in events(run, Entered)] == [("A", 9), ("B", 10), ("C", 12)]
    assert run.request.status == "denied"


def test_a_change_of_membership_wakes_no_timer():
    play(
        one_state("GO: {next: END}, AUTO: {after: 1h, when: {requester: {in: group:RED}}, next: B}"),
        "start: {}\nwait: 2h\njoin: {requester: RED}\nwait: 9d\nexpect: {state: A}",
    )


def test_100_automatic_moves_at_one_instant_refuse_the_command():
    play(chain(99), "start: {}\nexpect: {status: complete}")
    play(chain(100), "start: {}, refused: automatic_loop")
    play(chain(101, "by: admins"), "start: {}\ndecide: ON, refused: automatic_loop\nexpect: {path: [S0]}")


def test_a_timer_that_would_loop_is_parked_as_stuck_until_the_request_closes():
    run = play(
        chain(100, "after: 1h"),
        "start: {}\nwait: 9d\nexpect: {path: [S0], stuck: true}\ndecide: QUIT\nexpect: {stuck: false}",
    )
    assert [parked.outcome for parked in events(run, Parked)] == ["ON"]
