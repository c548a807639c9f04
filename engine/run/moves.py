"""Taking an outcome: ending the visit, opening the next, and running the activities on the way."""

from datetime import datetime

from engine.definition.compiled import Option, Outcome, State
from engine.run.activities import run_activities
from engine.run.events import Entered, Taken
from engine.run.request import NOBODY
from engine.run.routing import Route
from engine.run.turn import Cause, Turn


def take(turn: Turn, outcome: Outcome, route: Route | None, cause: Cause, deciders: frozenset[str]) -> None:
    """With no route, the outcome is an ending."""
    _record(turn, outcome, cause, deciders)
    if route is None:
        run_activities(turn, outcome.then, cause)
        return
    state, option = turn.process.states[route.state], route.option
    enter(turn, state, option)
    if outcome.then or option.then or state.on_enter:
        run_activities(turn, (*outcome.then, *option.then, *state.on_enter), cause)
    if option.preset and (ending := state.ending(option.preset)):
        _record(turn, ending, Cause(), NOBODY, preset=True)
        run_activities(turn, ending.then, cause)


def _record(turn: Turn, outcome: Outcome, cause: Cause, deciders: frozenset[str], preset: bool = False) -> None:
    request = turn.request
    finish_visit(turn, deciders)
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
            deciders,
            outcome.ends,
            preset,
        )
    )


def finish_visit(turn: Turn, deciders: frozenset[str]) -> None:
    request = turn.request
    if request.state in turn.process.remembers_deciders_of:
        request.deciders = {**request.deciders, request.state: deciders}
    if not deciders <= request.past_voters:
        request.past_voters |= deciders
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
    request.handed, request.deadlines = {}, {}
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
