"""What follows if everyone agrees and the data stays as it is, by the step's own routing."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.definition.compiled import Outcome, State, Track
from engine.definition.conditions import Tracks, tests_in
from engine.definition.targets import Turn
from engine.run.history.past import approves
from engine.run.level import Level
from engine.run.lines import progress_after
from engine.run.moving.moves import is_skipped
from engine.run.moving.routing import Route, clock_could_take, offered, routes
from engine.run.situation import Situation
from engine.run.view.hiding import gives_away
from engine.run.view.request_view import RequestView

MOST_AHEAD, MOST_TURNS = 8, 20


def way_on(situation: Situation) -> Outcome | None:
    """What is taken at once, or else the first approval, or else the only thing to do."""
    state = situation.state
    situation = _with_tracks_complete(situation)
    instant = (each for each in state.while_open.values() if each.is_instant and clock_could_take(situation, each)[0])
    awaited = [outcome for outcome in offered(situation) if outcome.awaited]
    approvals = (outcome for outcome in awaited if approves(situation.process, state.key, outcome))
    return next(instant, None) or next(approvals, None) or (awaited[0] if len(awaited) == 1 else None)


def _with_tracks_complete(situation: Situation) -> Situation:
    """Those that are open or yet to start, as they will be if everyone agrees."""
    request, done = situation.request, Level(status="complete")
    levels = {track.key: request.levels.get(track.key, done) for track in situation.state.tracks}
    levels = {path: done if level.status == "open" else level for path, level in levels.items()}
    return situation.with_request(replace(request, levels={**request.levels, **levels})) if levels else situation


class Ahead(NamedTuple):
    """With no state, a choice, a blank or what is not known will decide."""

    state: State | None = None
    way_on: Outcome | None = None
    turn: str | None = None  # in a line
    tracks: tuple[Track, ...] = ()  # those that would start


def states_ahead(view: RequestView) -> Iterator[Ahead]:
    """In the view's own level. A line's state comes once for each person who will be asked."""
    if view.request.status != "open":
        return
    situation = Situation(view.process, view.request, view.people, view.now)  # Only with what the reader sees.
    hides_lines = gives_away(view.hidden, view.process, [Turn()])
    seen, outcome, turns = {situation.request.state}, way_on(situation), 0
    while outcome and not outcome.ends and len(seen) <= MOST_AHEAD and turns < MOST_TURNS:
        may_read_hidden = view.hidden and not all(isinstance(t.subject, Tracks) for t in tests_in(*outcome.conditions))
        # `previous` is known only for where the request is.
        is_known = not may_read_hidden and (len(seen) == 1 or all(option.state for option in outcome.options))
        is_known = is_known and not (hides_lines and situation.state.line)
        usable = routes(_with_tracks_complete(situation), outcome, situation.request.data)[0] if is_known else []
        if not usable or (usable[1:] and not outcome.is_instant):
            break
        route = usable[0]
        if route.state in seen and not route.option.passes:
            break
        seen.add(route.state)
        turns += route.option.passes
        situation = _after(situation, route)
        is_end = situation.state.status_on_arrival != "open" or route.option.preset
        outcome = None if is_end or (hides_lines and situation.state.line) else way_on(situation)
        if situation.state.tracks or not (outcome and outcome.is_instant):
            turn = None if hides_lines else min(situation.turn(), default=None)
            tracks = (track for track in situation.state.tracks if not is_skipped(situation, track))
            yield Ahead(situation.state, outcome, turn, tuple(tracks))
        if is_end:
            return
    if not (outcome and outcome.ends):
        yield Ahead()


def _after(situation: Situation, route: Route) -> Situation:
    request, lines = situation.request, dict(situation.request.lines)
    if route.option.passes:
        lines[route.state] = progress_after(situation, min(situation.turn()), passes=True)
    elif route.option.state:  # Only `previous` resumes a line.
        lines.pop(route.state, None)
    return situation.with_request(replace(request, state=route.state, lines=lines))
