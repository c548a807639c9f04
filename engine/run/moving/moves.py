"""Taking an outcome: ending the visit, opening the next, and running the activities on the way."""

from typing import NamedTuple

from engine.definition.compiled import Option, Outcome, State
from engine.definition.targets import Decider
from engine.run.history.events import Eligible, Entered, Taken
from engine.run.moving.activities import run_activities
from engine.run.moving.deadlines import new_visit
from engine.run.moving.routing import Route
from engine.run.request import NOBODY
from engine.run.visit import EMPTY_VISIT
from engine.run.working_copy import Cause, WorkingCopy


class Verdict(NamedTuple):
    """Whose votes completed an outcome, and who could have voted."""

    deciders: frozenset[str] = NOBODY
    eligible: tuple[Eligible, ...] = ()


NO_VOTES = Verdict()


def take(work: WorkingCopy, outcome: Outcome, route: Route | None, cause: Cause, verdict: Verdict = NO_VOTES) -> None:
    """With no route, the outcome is an ending."""
    _record(work, outcome, cause, verdict)
    if route is None:
        run_activities(work, outcome.then, cause)
        return
    state, option = work.process.states[route.state], route.option
    enter(work, state, option)
    if outcome.then or option.then or state.on_enter:
        run_activities(work, (*outcome.then, *option.then, *state.on_enter), cause)
    if option.preset and (ending := state.ending(option.preset)):
        _record(work, ending, Cause(), NO_VOTES, preset=True)
        run_activities(work, ending.then, cause)


def _record(work: WorkingCopy, outcome: Outcome, cause: Cause, verdict: Verdict, preset: bool = False) -> None:
    request = work.request
    finish_visit(work, verdict.deciders)
    request.outcome, request.qualifier = outcome.key, cause.qualifier
    if outcome.ends:
        request.status = outcome.ends
        request.revision += 1
    what, who = (request.state, outcome.key, cause.qualifier, cause.note), (cause.actor, verdict.deciders)
    work.events.append(Taken(work.now, *what, *who, outcome.ends, preset, verdict.eligible))


def finish_visit(work: WorkingCopy, deciders: frozenset[str]) -> None:
    request = work.request
    if request.state in work.process.remembers_deciders_of:
        request.deciders = {**request.deciders, request.state: deciders}
        if work.recorder:
            work.recorder.wrote_people(work, Decider(request.state), deciders, None)
    work.clear_votes()
    if request.visit.due:
        work.change_visit(due=None)


def enter(work: WorkingCopy, state: State, option: Option | None) -> None:
    request, now = work.request, work.now
    came_back = option is not None and option.state is None
    if state.uses_previous and not came_back and request.rested_in and request.rested_in != state.key:
        request.sent_from = {**request.sent_from, state.key: request.rested_in}
        if work.recorder:
            work.recorder.wrote_previous(state.key, request.rested_in)
    request.state = state.key
    request.status = state.status_on_arrival
    request.revision += 1
    is_timed = state.due_in or state.has_timers or state.due_date
    request.visit = visit = new_visit(work, state, now) if is_timed else EMPTY_VISIT
    work.events.append(Entered(now, state.key, request.status, visit.due, option.path if option else None))
