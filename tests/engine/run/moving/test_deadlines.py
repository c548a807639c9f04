"""Deadlines from a date, and reminders before a deadline. A dry run begins on Monday 8 January 2024 at 09:00."""

import pytest

from engine.run.history.events import DueMoved, Reminded
from engine.run.history.visits import visits
from tests.engine.harness import events, one_state, play

FORM = """
fields: {day: {type: date}, memo: {}, later: {type: date, computed: {days_after: [day, 7]}}}
activities:
  PING: {type: email, to: waiting}
  PUT_OFF: {type: set_field, field: day, value: 2024-03-01}
"""
OUTCOMES = "GO: {next: END}, LATE: {after: due, next: B}"
BEFORE = "due_in: {field: day, before: 3bd}"
LAST_CALL = "reminders: [{before_due: 4bh, run: PING}]"


def design(state=BEFORE, calendar="{}", outcomes=OUTCOMES):
    return one_state(outcomes, f"{FORM}calendar: {calendar}", f"edit: [day, memo], {state}")


def start(day):
    return f"start: {{data: {{day: {day}}}}}\n"


@pytest.mark.parametrize(
    ("rule", "day", "calendar", "due"),
    [
        ("day, before: 3bd", "2024-01-22", "{}", "2024-01-17 17:00"),
        ("day, before: 1bd", "2024-01-21", "{}", "2024-01-19 17:00"),
        ("day, before: 1bd", "2024-01-16", "{country: US, timezone: America/New_York}", "2024-01-12 17:00"),
        ("day, after: 2bd", "2024-01-19", "{closed: 2024-01-22}", "2024-01-24 17:00"),
        ("day, before: 2d", "2024-01-22", "{}", "2024-01-20 17:00"),
        ("day, after: 1d", "2024-03-30", "{timezone: Europe/Berlin}", "2024-03-31T17:00:00+02:00"),
        ("day", "2024-01-21", "{hours: '09:00-12:00, 13:00-18:30'}", "2024-01-21 18:30"),
        ("DAY, before: 0", "2024-01-22", "{hours: '22:00-06:00'}", "2024-01-23 06:00"),
        ("later", "2024-01-22", "{}", "2024-01-29 17:00"),
    ],
)
def test_it_is_due_at_closing_time_so_many_days_from_the_date(rule, day, calendar, due):
    play(design(f"due_in: {{field: {rule}}}", calendar), f"{start(day)}expect: {{due: '{due}'}}")


def test_the_timer_fires_at_that_moment():
    play(design(), start("2024-01-12") + "wait: 1919m\nexpect: {state: A}\nwait: 1m\nexpect: {state: B}")


def test_a_blank_date_gives_no_due_date_and_the_timer_waits_until_there_is_one():
    play(
        design(),
        """
        start: {}
        wait: 400d
        expect: {state: A, due: null}
        edit: {day: 2025-03-10}
        expect: {due: 2025-03-05 17:00}
        wait: 30d
        expect: {state: B}
        """,
    )


def test_a_change_of_the_date_moves_the_due_date_and_that_timer_but_no_other():
    run = play(
        design(outcomes=f"{OUTCOMES}, OLD: {{after: 30d, ends: denied}}"),
        start("2024-01-12")
        + """
        wait: 1d
        edit: {day: 2024-01-26}
        expect: {due: 2024-01-23 17:00}
        edit: {memo: Other}
        wait: 10d
        expect: {state: A}
        edit: {day: null}
        expect: {due: null}
        wait: 19d
        expect: {outcome: OLD}
        """,
    )
    assert [event.due and event.due.day for event in events(run, DueMoved)] == [23, None]
    assert visits(run.history)[0].due is None


def test_an_activity_and_a_calculation_move_it_too():
    play(design(f"{BEFORE}, on_enter: PUT_OFF"), start("2024-01-09") + "expect: {state: A, due: 2024-02-27 17:00}")
    play(design("due_in: {field: later}"), "start: {}\nedit: {day: 2024-02-01}\nexpect: {due: 2024-02-08 17:00}")


@pytest.mark.parametrize("day", ["2024-01-09", "0001-01-01"])
def test_one_that_has_passed_fires_at_once_on_entering_and_on_a_change(day):
    play(design(), start(day) + "expect: {path: [A, B]}")
    run = play(design(), start("2024-02-01") + f"wait: 1h\nedit: {{day: {day}}}\nexpect: {{state: B}}")
    assert run.history[-1].at == run.now


def test_the_last_date_of_all_does_not_overflow():
    play(design(f"due_in: {{field: day, after: 90bd}}, {LAST_CALL}"), start("9999-12-20") + "expect: {state: A}")


def test_a_tie_goes_by_order_after_the_date_has_moved():
    outcomes = f"{OUTCOMES}, OLD: {{after: 8h, ends: denied}}"
    play(
        design("due_in: {field: day}", outcomes=outcomes),
        "start: {}\nedit: {day: 2024-01-08}\nwait: 8h\nexpect: {state: B}",
    )


def test_the_movers_due_does_not_apply_even_while_the_date_is_blank():
    play(
        design(outcomes="ON: {next: B}"), "start: {}\ndecide: ON\ndecide: BACK, due: 2d\nexpect: {state: A, due: null}"
    )


def reminded(run):
    return [f"{event.at:%d %H:%M}" for event in events(run, Reminded)]


@pytest.mark.parametrize(
    ("before", "calendar", "when"),
    [
        ("4bh", "{}", "15 13:00"),
        ("2d", "{}", "13 17:00"),
        ("9bh", "{}", "12 16:00"),
        ("0", "{}", "15 17:00"),
        # Counted back to an opening time, it ends at the closing time before.
        ("1bd", "{}", "12 17:00"),
        ("1bd", "{closed: 2024-01-12}", "11 17:00"),
        ("4bh", "{hours: '09:00-12:00, 13:00-17:00'}", "15 12:00"),
        ("1bd", "{hours: '22:00-06:00'}", "13 06:00"),
    ],
)
def test_a_reminder_runs_once_so_long_before_it_is_due(before, calendar, when):
    state = f"due_in: {{field: day}}, reminders: [{{before_due: {before}, run: PING}}]"
    assert reminded(play(design(state, calendar, "GO: {next: END}"), start("2024-01-15") + "wait: 30d")) == [when]


def test_a_reminder_moves_with_the_due_date_and_runs_once_for_each():
    run = play(
        design(f"due_in: {{field: day}}, {LAST_CALL}"),
        start("2024-01-09")
        + """
        edit: {day: 2024-01-10}
        wait: 53h
        edit: {day: 2024-01-11}
        edit: {day: 2024-01-10}
        expect: {ran: []}
        edit: {day: 2024-01-11}
        wait: 9d
        """,
    )
    assert reminded(run) == ["10 13:00", "11 13:00"]


def test_a_reminder_whose_time_has_passed_runs_at_once_unless_the_due_date_has_too():
    late = design("due_in: {field: day}, reminders: [{before_due: 5bd, run: PING}]", outcomes="GO: {next: END}")
    play(late, start("2024-01-09") + "expect: {sent: {PING: [admin]}}\nedit: {day: 2024-01-10}\nexpect: {ran: [PING]}")
    assert reminded(play(late, start("2024-01-05") + "wait: 9d")) == []
    assert reminded(play(late, start("2024-03-05") + "edit: {day: null}\nwait: 99d")) == []


def test_a_reminder_goes_by_a_fixed_deadline_and_by_the_movers_too():
    assert reminded(play(design(f"due_in: 2bd, {LAST_CALL}"), "start: {}\nwait: 9d")) == ["09 13:00"]
    unset = design(LAST_CALL, outcomes="ON: {next: B}")
    assert reminded(play(unset, "start: {}\ndecide: ON\ndecide: BACK, due: 2bd\nwait: 9d")) == ["09 13:00"]
    play(unset, "start: {}\ndecide: ON\ndecide: BACK, due: 1h\nexpect: {ran: [PING]}")
