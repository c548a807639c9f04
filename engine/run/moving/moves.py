"""Taking an outcome: ending the visit, opening the next, and running the activities on the way."""

from datetime import datetime
from typing import NamedTuple

from engine.definition.compiled import Option, Outcome, State
from engine.run.history.events import Eligible, Entered, Taken
from engine.run.moving.activities import run_activities
from engine.run.moving.routing import Route
from engine.run.request import NOBODY
from engine.run.turn import Cause, Turn


class Verdict(NamedTuple):
    """Whose votes completed an outcome, and who could have voted."""

    deciders: frozenset[str] = NOBODY
    eligible: tuple[Eligible, ...] = ()


NO_VOTES = Verdict()


def take(turn: Turn, outcome: Outcome, route: Route | None, cause: Cause, verdict: Verdict = NO_VOTES) -> None:
    """With no route, the outcome is an ending."""
    _record(turn, outcome, cause, verdict)
    if route is None:
        run_activities(turn, outcome.then, cause)
        return
    state, option = turn.process.states[route.state], route.option
    enter(turn, state, option)
    if outcome.then or option.then or state.on_enter:
        run_activities(turn, (*outcome.then, *option.then, *state.on_enter), cause)
    if option.preset and (ending := state.ending(option.preset)):
        _record(turn, ending, Cause(), NO_VOTES, preset=True)
        run_activities(turn, ending.then, cause)


def _record(turn: Turn, outcome: Outcome, cause: Cause, verdict: Verdict, preset: bool = False) -> None:
    request = turn.request
    finish_visit(turn, verdict.deciders)
    request.outcome, request.qualifier = outcome.key, cause.qualifier
    if outcome.ends:
        request.status = outcome.ends
        request.revision += 1
    turn.events.append(
        Taken(
            turn.now,
            request.state,
            outcome.key,
            cause.qualifier,
            cause.note,
            cause.actor,
            verdict.deciders,
            outcome.ends,
            preset,
            verdict.eligible,
        )
    )


def finish_visit(turn: Turn, deciders: frozenset[str]) -> None:
    request = turn.request
    if request.state in turn.process.remembers_deciders_of:
        request.deciders = {**request.deciders, request.state: deciders}
    turn.clear_votes()
    request.due = None


def enter(turn: Turn, state: State, option: Option | None) -> None:
    request, now = turn.request, turn.now
    came_back = option is not None and option.state is None
    if state.uses_previous and not came_back and request.rested_in and request.rested_in != state.key:
        request.sent_from = {**request.sent_from, state.key: request.rested_in}
    request.state = state.key
    request.status = state.status_on_arrival
    request.revision += 1
    due = turn.process.calendar.add(now, state.due_in) if state.due_in else None
    request.due = due if request.status == "open" else None
    request.parked = NOBODY
    request.handed, request.handed_as, request.deadlines = {}, {}, {}
    request.reminders = ()
    if state.has_timers:
        _arm_timers(turn, state, due)
    turn.events.append(Entered(now, state.key, request.status, request.due, option.path if option else None))


def _arm_timers(turn: Turn, state: State, due: datetime | None) -> None:
    add, now = turn.process.calendar.add, turn.now
    deadlines = {
        key: due if isinstance(outcome.after, str) else add(now, outcome.after)
        for key, outcome in state.while_open.items()
        if outcome.after is not None
    }
    turn.request.deadlines = {key: moment for key, moment in deadlines.items() if moment is not None}
    turn.request.reminders = tuple(add(now, reminder.after) for reminder in state.reminders)
