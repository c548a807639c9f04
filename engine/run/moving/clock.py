"""What the clock does: timed outcomes and reminders, until the request comes to rest."""

from datetime import datetime
from typing import Literal

from msgspec.structs import replace

from engine.definition.compiled import Outcome, Process
from engine.definition.paths import TOP
from engine.messages import say, sentences
from engine.run.history.events import Event, Parked, Reminded
from engine.run.moving.activities import run_activities
from engine.run.moving.deadlines import follow_the_date, take_movers_due
from engine.run.moving.moves import follow_other_turns, follow_turn, take
from engine.run.moving.routing import clock_could_take, live_outcomes, overdue_outcomes
from engine.run.recorder import Recorder
from engine.run.refusal import Refusal
from engine.run.request import NOBODY, Request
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
            events.append(Parked(work.now, work.first_timer.key, track=work.first_timer.track))
            request = _parked(request, work.first_timer)
        else:
            request = work.request
            events += work.events
    return request, events


def caught_up(was: Situation) -> tuple[Situation, list[Event]]:
    """Just as the next command will find it, however late the worker is."""
    request, due = catch_up(was.process, was.request, was.people, was.now)
    return was.with_request(request), due


def _parked(request: Request, timer: Outcome) -> Request:
    request, level = request.copy(), request.level(timer.track)
    if level is None or timer.key in level.visit.parked:  # Its visit began with a reminder, which is dropped.
        request.wake_at = None
    else:
        request.look_at(timer.track)
        request.visit = replace(request.visit, parked=request.visit.parked | {timer.key})
    return request.at(TOP)


def settle(work: WorkingCopy, real_now: datetime) -> None:
    """Make every automatic move of this instant. `real_now` is later than `work.now` when the clock is catching up."""
    request, visit = work.request, work.request.visit
    has_clock = visit.deadlines or visit.reminders or work.movers_due or request.levels or work.state.due_date
    if not (has_clock or work.recorder):  # The usual case, which is worth a short cut.
        _come_to_rest(work, [])
        return
    moves = 0
    while True:
        timed = _timed_levels(work)
        if timed and (taken := _take_a_timed_outcome(work, timed)):
            moves += taken != "along_a_line"  # A line has an end, however long it is.
            if moves == MAX_AUTOMATIC_MOVES:
                problem = say(
                    "The request would circle through %(state)s for ever without waiting for anyone.",
                    state=work.state.label,
                )
                raise Refusal("automatic_loop", sentences(problem, say("The design needs a way out of that loop.")))
        elif not ((timed and any(_run_a_reminder(work, each, real_now) for each in timed)) or take_movers_due(work)):
            break
    _come_to_rest(work, timed)


def _timed_levels(work: WorkingCopy) -> list[str]:
    """Those with timers, in the order in which the clock looks at them, once each has followed the data."""
    request, timed = work.request, []
    if request.levels:
        follow_other_turns(work)
        work.focus(TOP)
    for track in work.running_levels():
        if track:
            if not (work.recorder or _may_be_timed(work, track)):
                continue
            work.focus(track)
        if work.recorder and not work.recorder.minds(work):
            continue
        if work.state.due_date:
            follow_the_date(work)
        if request.visit.deadlines or request.visit.reminders:
            timed.append(track)
    return timed


def _may_be_timed(work: WorkingCopy, track: str) -> bool:
    state = work.process.states[work.request.levels[track].state]
    return state.has_timers or state.due_date is not None


def _take_a_timed_outcome(work: WorkingCopy, levels: list[str]) -> Literal["along_a_line", "onward"] | None:
    for track in levels:
        work.focus(track)
        for outcome in overdue_outcomes(work):
            if work.recorder:
                work.recorder.before_looking(work)
            possible, route = clock_could_take(work, outcome)
            if possible:
                if work.recorder:
                    work.recorder.before_moving(work)
                work.first_timer = work.first_timer or outcome
                take(work, outcome, route, Cause(outcome=outcome))
                return "along_a_line" if route and route.option.passes else "onward"
    return None


def _run_a_reminder(work: WorkingCopy, track: str, real_now: datetime) -> bool:
    work.focus(track)
    request = work.request
    for number, moment in enumerate(request.visit.reminders if request.status == "open" else ()):
        if moment is not None and moment <= work.now:
            if work.recorder:
                work.recorder.before_reminding(work)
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


def _come_to_rest(work: WorkingCopy, timed: list[str]) -> None:
    request = work.request
    if request.levels:
        work.focus(TOP)
        moved = {path: level for path, level in request.levels.items() if level.rested_in != (level.state or None)}
        request.levels = {
            **request.levels,
            **{path: replace(each, rested_in=each.state) for path, each in moved.items()},
        }
    request.rested_in = request.state
    request.wake_at = next_wake(work) if timed and not work.recorder else None
    if work.for_waiting:
        levels = {email.track for email in work.for_waiting}.intersection(work.running_levels())
        waiting = {track: waiting_for(work.at(track)) for track in levels}
        for email in work.for_waiting:
            email.to |= waiting.get(email.track, NOBODY)


def next_wake(situation: Situation, only: str | None = None) -> datetime | None:
    """Of every level, or `only` of one."""
    moments: list[datetime] = []
    for track, _, status, visit in situation.request.running_visits():
        if only is not None and track != only:
            continue
        if visit.deadlines:
            live = live_outcomes(situation.at(track))
            moments += (moment for key, moment in visit.deadlines.items() if key in live and moment > situation.now)
        if status == "open":
            moments += filter(None, visit.reminders)
    return min(moments, default=None)
