"""What the clock does: timed outcomes and reminders, until the request comes to rest."""

from datetime import UTC, datetime

from engine.definition.compiled import Process
from engine.run.history.events import DueSet, Event, Parked, Reminded
from engine.run.moving.activities import run_activities
from engine.run.moving.moves import take
from engine.run.moving.routing import clock_could_take, live_outcomes
from engine.run.moving.routing import overdue_outcomes as overdue_outcomes
from engine.run.refusal import Refusal
from engine.run.request import Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.run.standing.waiting import waiting_for
from engine.run.turn import Cause, Turn

MAX_AUTOMATIC_MOVES = 100


def catch_up(process: Process, request: Request, people: People, now: datetime) -> tuple[Request, list[Event]]:
    """Take everything that is due, in time order and each at its own time."""
    events: list[Event] = []
    while request.wake_at is not None and request.wake_at <= now:
        turn = Turn(process, request, people, request.wake_at)
        try:
            settle(turn, now)
        except Refusal:
            assert turn.first_timer is not None
            events.append(Parked(turn.now, turn.first_timer))
            request = request.copy()
            request.parked |= {turn.first_timer}
        else:
            request = turn.request
            events += turn.events
    return request, events


def settle(turn: Turn, real_now: datetime) -> None:
    """Make every automatic move of this instant. `real_now` is later than the turn's when the clock is catching up."""
    request, moves = turn.request, 0
    while request.deadlines or request.reminders:
        if _take_a_timed_outcome(turn):
            moves += 1
            if moves == MAX_AUTOMATIC_MOVES:
                raise Refusal(
                    "automatic_loop",
                    f"The request would circle through {turn.state.label} for ever without waiting for anyone. "
                    "The design needs a way out of that loop.",
                )
        elif not _run_a_reminder(turn, real_now):
            break
    _come_to_rest(turn)


def _take_a_timed_outcome(turn: Turn) -> bool:
    for outcome in overdue_outcomes(turn):
        possible, route = clock_could_take(turn, outcome)
        if possible:
            turn.first_timer = turn.first_timer or outcome.key
            take(turn, outcome, route, Cause(outcome=outcome))
            return True
    return False


def _run_a_reminder(turn: Turn, real_now: datetime) -> bool:
    request = turn.request
    for number, moment in enumerate(request.reminders if request.status == "open" else ()):
        if moment is not None and moment <= turn.now:
            reminder = turn.state.reminders[number]
            # Repeats that were missed during downtime are skipped.
            again = turn.process.calendar.next_repeat(moment, reminder.every, real_now) if reminder.every else None
            request.reminders = (*request.reminders[:number], again, *request.reminders[number + 1 :])
            turn.events.append(Reminded(turn.now, number))
            run_activities(turn, reminder.run, Cause())
            return True
    return False


def _come_to_rest(turn: Turn) -> None:
    request, due = turn.request, turn.movers_due
    request.rested_in = request.state
    request.wake_at = next_wake(turn) if request.deadlines or request.reminders else None
    if due is not None and request.status == "open" and request.due is None:
        request.due = due.astimezone(UTC) if isinstance(due, datetime) else turn.process.calendar.add(turn.now, due)
        turn.events.append(DueSet(turn.now, request.due))
    if turn.for_waiting:
        waiting = waiting_for(turn)
        for email in turn.for_waiting:
            email.to |= waiting


def next_wake(situation: Situation) -> datetime | None:
    request, live = situation.request, live_outcomes(situation)
    moments = [moment for key, moment in request.deadlines.items() if key in live and moment > situation.now]
    if request.status == "open":
        moments += filter(None, request.reminders)
    return min(moments, default=None)
