"""What the clock does: timed outcomes and reminders, until the request comes to rest."""

from datetime import datetime
from typing import Literal

from msgspec.structs import replace

from engine.definition.compiled import Process
from engine.messages import say, sentences
from engine.run.history.events import Event, Parked, Reminded
from engine.run.moving.activities import run_activities
from engine.run.moving.deadlines import follow_the_date, take_movers_due
from engine.run.moving.moves import follow_turn, take
from engine.run.moving.routing import clock_could_take, live_outcomes, overdue_outcomes
from engine.run.recorder import Recorder
from engine.run.refusal import Refusal
from engine.run.request import Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.run.standing.waiting import waiting_for
from engine.run.working_copy import Cause, WorkingCopy

MAX_AUTOMATIC_MOVES = 100


def catch_up(
    process: Process, request: Request, people: People, now: datetime, recorder: Recorder | None = None
) -> tuple[Request, list[Event]]:
    """Take everything that is due, in time order and each at its own time."""
    events: list[Event] = []
    while request.wake_at is not None and request.wake_at <= now:
        work = WorkingCopy(process, request, people, request.wake_at, recorder)
        try:
            settle(work, now)
        except Refusal:
            assert work.first_timer is not None
            events.append(Parked(work.now, work.first_timer))
            request = request.copy()
            request.visit = replace(request.visit, parked=request.visit.parked | {work.first_timer})
        else:
            request = work.request
            events += work.events
    return request, events


def caught_up(was: Situation) -> tuple[Situation, list[Event]]:
    """Just as the next command will find it, however late the worker is."""
    request, due = catch_up(was.process, was.request, was.people, was.now)
    return was.with_request(request), due


def settle(work: WorkingCopy, real_now: datetime) -> None:
    """Make every automatic move of this instant. `real_now` is later than `work.now` when the clock is catching up."""
    request, moves = work.request, 0
    while True:
        if work.state.due_date:
            follow_the_date(work)
        is_timed = request.visit.deadlines or request.visit.reminders
        if is_timed and (taken := _take_a_timed_outcome(work)):
            moves += taken != "along_a_line"  # A line has an end, however long it is.
            if moves == MAX_AUTOMATIC_MOVES:
                problem = say(
                    "The request would circle through %(state)s for ever without waiting for anyone.",
                    state=work.state.label,
                )
                raise Refusal("automatic_loop", sentences(problem, say("The design needs a way out of that loop.")))
        elif not ((is_timed and _run_a_reminder(work, real_now)) or take_movers_due(work)):
            break
    _come_to_rest(work)


def _take_a_timed_outcome(work: WorkingCopy) -> Literal["along_a_line", "onward"] | None:
    for outcome in overdue_outcomes(work):
        if work.recorder:
            work.recorder.before_looking(work)
        possible, route = clock_could_take(work, outcome)
        if possible:
            if work.recorder:
                work.recorder.before_moving(work)
            work.first_timer = work.first_timer or outcome.key
            take(work, outcome, route, Cause(outcome=outcome))
            return "along_a_line" if route and route.option.passes else "onward"
    return None


def _run_a_reminder(work: WorkingCopy, real_now: datetime) -> bool:
    request = work.request
    for number, moment in enumerate(request.visit.reminders if request.status == "open" else ()):
        if moment is not None and moment <= work.now:
            if work.recorder:
                work.recorder.before_moving(work)
            reminder = work.state.reminders[number]
            # Repeats that were missed during downtime are skipped.
            again = work.process.calendar.next_repeat(moment, reminder.every, real_now) if reminder.every else None
            request.visit = request.visit.with_reminder(number, again)
            if reminder.before_due:
                work.change_visit(reminded_for=(*request.visit.reminded_for, (number, request.due)))
            work.events.append(Reminded(work.now, number))
            turn = work.turn() if work.process.has_lines else None
            run_activities(work, reminder.run, Cause())
            follow_turn(work, turn, Cause())
            return True
    return False


def _come_to_rest(work: WorkingCopy) -> None:
    request = work.request
    request.rested_in = request.state
    request.wake_at = next_wake(work) if request.visit.deadlines or request.visit.reminders else None
    if work.for_waiting:
        waiting = waiting_for(work)
        for email in work.for_waiting:
            email.to |= waiting


def next_wake(situation: Situation) -> datetime | None:
    visit, live = situation.request.visit, live_outcomes(situation)
    moments = [moment for key, moment in visit.deadlines.items() if key in live and moment > situation.now]
    if situation.request.status == "open":
        moments += filter(None, visit.reminders)
    return min(moments, default=None)
