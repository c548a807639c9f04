"""How each way through a model or a table closes a request. A yes and a no often share their end."""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any, cast

from engine.definition.editing.endings import verdict_in
from engine.definition.keys import RESERVED_STATE_KEYS, unused_key
from engine.definition.reaching import reached_from
from engine.definition.spec.process import CLOSING_KINDS, Ending
from engine.definition.words.parts import status_words
from engine.formats.importing.assembly import grouped
from engine.formats.importing.expressions import compares
from engine.formats.importing.naming import clipped, key_of
from engine.formats.importing.steps import REFUSALS, Exit, ExitKey, Route, Step
from engine.formats.importing.words import APPROVING, TELLING
from engine.messages import joined, say

Steps = dict[str, Step[Any]]
Ask = Callable[[str, str, Ending], Ending]  # given STATE.OUTCOME, its name and a guess


def settle_closings(steps: Steps, ask: Ask | None = None) -> None:
    """Changes the steps: a refusal ends as one, through its own copy of any last steps that it shares with a yes."""
    lasts = _last_steps(steps)
    words = {kind: _words_for(kind, steps) for kind in CLOSING_KINDS}
    _hear_next_steps(steps)
    if ask:
        _ask_where_unclear(steps, lasts, ask)
    _Refusals(steps, lasts, words).follow()


def _last_steps(steps: Steps) -> dict[str, str]:
    """The steps after which nothing is chosen or approved, each with the one in which the request then closes."""
    ways = {key: step.routes(events=False) for key, step in steps.items() if not _approves(step)}
    before = grouped((routes[0].state, key) for key, routes in ways.items() if len(routes) == 1)
    ends = (key for key, routes in ways.items() if not routes)
    return {key: end for end in ends for key in reached_from([end], lambda key: before.get(key, ()))}


def _approves(step: Step[Any]) -> bool:
    is_about_approval = APPROVING.occur_in(step.label) and verdict_in(step.label) not in REFUSALS
    return step.by_person and not step.by_requester and is_about_approval and not TELLING.occur_in(step.label)


def _branches(steps: Steps) -> Iterator[tuple[str, ExitKey, Exit, Route]]:
    forks = ((key, step) for key, step in steps.items() if len(step.routes()) > 1)
    return ((key, name, way, route) for key, step in forks for name, way in step.exits.items() for route in way.routes)


def _hear_next_steps(steps: Steps) -> None:
    """A branch that says nothing itself and leads to "Send rejection" is a refusal."""
    for _, _, _, route in _branches(steps):
        following = steps.get(route.state or "")
        if following and not (route.verdict or following.closes_as) and len(following.routes()) <= 1:
            route.verdict = "denied" if verdict_in(following.label) == "denied" else None


def _main_line(steps: Steps) -> set[str]:
    starts = [key for key, step in steps.items() if step.start]
    return set(reached_from(starts, lambda key: (r.state for r in steps[key].routes() if r.verdict not in REFUSALS)))


def _ask_where_unclear(steps: Steps, lasts: dict[str, str], ask: Ask) -> None:
    main_line, places = _main_line(steps), {key: place for place, key in enumerate(steps)}

    def may_complete(key: str, route: Route) -> bool:
        if route.verdict in REFUSALS or not route.state:
            return False
        if route.state in lasts:
            return steps[lasts[route.state]].closes_as not in REFUSALS
        return places[route.state] > places[key] and not steps[route.state].by_requester

    branches = [each for each in _branches(steps) if each[0] in main_line]
    rivals = Counter(key for key, name, _, route in branches if not name.by_event and may_complete(key, route))
    arrivals = (route for key in main_line - lasts.keys() for route in steps[key].routes() if may_complete(key, route))
    sharers = Counter(lasts.get(route.state or "") for route in arrivals)
    for key, name, way_out, route in branches:
        if route.state not in lasts or (end := steps[lasts[route.state]]).closes_as in REFUSALS:
            continue
        following = steps[route.state]
        is_work = not following.closes_as and not TELLING.occur_in(following.label)
        if route.verdict:  # After "Repaired? No", the "Replace" that it shares with another branch may be a success.
            is_unclear = route.verdict in REFUSALS and route.state in main_line and is_work
        else:  # A comparison that leads to more work only routes.
            is_unclear = (rivals[key] > 1 or name.by_event) and not (is_work and compares(way_out.label))
        if is_unclear and not route.verdict and end.closes_as and sharers[lasts[route.state]] == 1:
            end.doubtful = not verdict_in(end.label)
        elif is_unclear and len(way_out.routes) == 1:
            place = joined(" › ", (steps[key].label, way_out.label))
            route.verdict = ask(f"{key}.{name.outcome}", place, route.verdict or "complete")


def _words_for(kind: str, steps: Steps) -> str:
    """The model's own, if it has only one way to say it."""
    first, *others = {way.label for _, _, way, route in _branches(steps) if route.verdict == kind} or {""}
    return first if not others and verdict_in(first) == kind else status_words(cast(Ending, kind))


class _Refusals:
    def __init__(self, steps: Steps, lasts: dict[str, str], words: dict[str, str]) -> None:
        self._steps, self._lasts, self._words = steps, lasts, words
        self._drawn = deepcopy(steps)
        self._main_line = _main_line(steps)
        self._keys: dict[tuple[str, Ending | None], str] = {(key, None): key for key in self._main_line}
        self._taken = set(self._main_line)
        self._pending: list[tuple[str, Ending | None]] = [(key, None) for key in steps if key in self._main_line]

    def follow(self) -> None:
        for key, refusal in self._pending:
            step = self._steps[key]
            may_try_again = refusal and step.by_requester and len(step.exits) > 1
            for way_out in step.exits.values():
                way_out.ends = refusal or way_out.ends
                for route in (route for route in way_out.routes if route.state):
                    verdict = "cancelled" if may_try_again and route.verdict != "complete" else route.verdict or refusal
                    route.state = self._entered(route, verdict, key)

    def _entered(self, route: Route, verdict: Ending | None, came_from: str) -> str:
        key = str(route.state)
        refusal = verdict if verdict in REFUSALS and self._still_stands(route, came_from) else None
        if (key, refusal) not in self._keys:
            if key in self._taken and key not in self._lasts:
                return key
            self._keys[key, refusal] = own = self._copy(key, refusal) if key in self._taken else key
            self._taken.add(own)
            if self._steps[own].closes_as and refusal:
                self._steps[own].closes_as = refusal
            self._pending.append((own, refusal))
        return self._keys[key, refusal]

    def _still_stands(self, route: Route, came_from: str) -> bool:
        """A refusal is overcome where the request is approved afresh, or where rework rejoins the main line."""
        step = self._drawn[str(route.state)]
        if step.closes_as:
            return step.closes_as == "complete"
        if route.state not in self._main_line:
            return not _approves(step)
        is_mended = not route.verdict and came_from in self._drawn and not TELLING.occur_in(step.label)
        return route.state in self._lasts and not is_mended

    def _copy(self, key: str, refusal: Ending | None) -> str:
        step = deepcopy(self._drawn[key])
        words = self._words[refusal or "complete"]
        label = words if step.closes_as else clipped(say("%(state)s (%(status)s)", state=step.label, status=words))
        closes_as = step.closes_as and (refusal or "complete")
        alike = (other for other, each in self._steps.items() if (each.label, each.closes_as) == (label, closes_as))
        if not (own := next(alike, "") if closes_as else ""):
            own = unused_key(key_of(label, "STATE"), self._steps, RESERVED_STATE_KEYS)
            self._steps[own] = replace(step, label=label, start=False, doubtful=False, closes_as=closes_as)
        return own
