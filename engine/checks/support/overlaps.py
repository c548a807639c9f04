"""The ways on that are open to one request at one moment."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from engine.definition.compiled import Option, Outcome, State
from engine.definition.conditions import Condition
from engine.definition.spec.places import Place
from engine.run.history.events import Taken
from engine.run.moving.routing import clock_could_take, first_route, overdue_outcomes
from engine.run.situation import Situation
from engine.scenarios.covering.parts import place_of
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop, Node, Spot
from engine.scenarios.explore.sets import NONE
from engine.scenarios.explore.telling_apart.timing import NOW

_ENDING = Option("", None, None, (), False, (), "enabled")
# Options in their order, each with the data for which it is usable.
_Ways = dict[Option, int]


class Overlap(NamedTuple):
    """At a state, each option stands for one of its timed outcomes."""

    place: Place
    options: tuple[Option, ...]
    by_clock: bool

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(option.path for option in self.options)


def overlaps_in(graph: Graph) -> dict[Place, dict[Overlap, list[Hop]]]:
    """Each with the hops on which a request meets it."""
    sets, finder = graph.variables.sets, _Finder(graph)
    found: dict[Place, dict[Overlap, list[Hop]]] = {}
    for node in graph.nodes if graph.survey.tests else ():
        taking: dict[tuple[Node | Spot, str], list[Edge]] = {}
        for edge in node.out:
            if taken := next((event for event in edge.events if isinstance(event, Taken)), None):
                taking.setdefault((edge.spot, taken.outcome), []).append(edge)
        for (spot, key), edges in taking.items():
            for overlap, data in finder.overlaps(node, graph.process.states[spot.request.state].while_open[key], edges):
                hops = (Hop.freely(edge)._replace(guard=sets.intersection(edge.guard, data)) for edge in edges)
                found.setdefault(overlap.place, {}).setdefault(overlap, []).extend(hop for hop in hops if hop.guard)
    return found


class _Finder:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._sets = graph, graph.variables.sets
        self._as_options: dict[tuple[str, Outcome, Option], Option] = {}

    def overlaps(self, node: Node, outcome: Outcome, edges: list[Edge]) -> Iterator[tuple[Overlap, int]]:
        graph, sets, state = self._graph, self._sets, self._graph.process.states[edges[0].state]
        by_clock, answers = node.phase == "passing", graph.answers(node.request.requester, state.track)
        visit = Situation(graph.process, edges[0].spot.request, graph.world.people, NOW)
        due = list(overdue_outcomes(visit)) if by_clock else [outcome]
        rivals = due[due.index(outcome) :]
        options = [option for option in outcome.options if not option.otherwise]
        at_once = self._two_of([answers.to(o.when)[True] for o in options]) if any(o.when for o in options) else NONE
        together = self._two_of([answers.to(rival.when)[True] for rival in rivals])
        if not (at_once or together):
            return
        data = sets.any_of(map(graph.when_taking, edges))
        if some := sets.intersection(data, at_once):
            ways, place = self._usable(node, outcome, some), place_of(state, outcome)
            for found, there in self._passed_over(ways) if by_clock else self._largest(ways, some, 2):
                if any(option.when for option in found) or by_clock:
                    yield Overlap(place, found, by_clock), there
        if some := sets.intersection(data, together):
            for found, there in self._passed_over(self._timed(node, state, rivals, some)):
                yield Overlap(Place("state", state.key), found, True), there

    def _two_of(self, parts: list[int]) -> int:
        one = two = NONE
        for part in parts:
            one, two = self._sets.union(one, part), self._sets.union(two, self._sets.intersection(one, part))
        return two

    def _usable(self, node: Node, outcome: Outcome, data: int) -> _Ways:
        ways = dict.fromkeys(outcome.options, NONE)
        for path in dict.fromkeys(option.path for option in outcome.options):
            for there, option in self._graph.cases(node, data, partial(_standing_for, outcome, path), outcome.track):
                if option:
                    ways[option] = self._sets.union(ways[option], there)
        return {option: there for option, there in ways.items() if there}

    def _timed(self, node: Node, state: State, rivals: list[Outcome], data: int) -> _Ways:
        """Each with all its conditions. Like options, those that lead alike are one."""
        sets, ways, earlier = self._sets, _Ways(), dict[str | None, int]()
        for outcome in rivals:
            for there, (is_possible, route) in self._graph.cases(
                node, data, partial(clock_could_take, outcome=outcome), state.track
            ):
                if is_possible:
                    option = self._as_option(state.key, outcome, route.option if route else _ENDING)
                    alike = earlier.get(end := route.destination if route else outcome.ends, NONE)
                    ways[option] = sets.union(ways.get(option, NONE), sets.without(there, alike))
                    earlier[end] = sets.union(alike, there)
        return ways

    def _as_option(self, state: str, outcome: Outcome, way: Option) -> Option:
        both = tuple(a + b for a, b in product(outcome.when, way.when)) or outcome.when or way.when
        return self._as_options.setdefault(
            (state, outcome, way), replace(way, path=f"{state}.{outcome.key}", when=both)
        )

    def _passed_over(self, ways: _Ways) -> Iterator[tuple[tuple[Option, ...], int]]:
        """The first usable one, with later ones that it is no special case of."""
        sets, earlier, later = self._sets, NONE, dict(ways)
        for option, there in ways.items():
            del later[option]
            taken, earlier = sets.without(there, earlier), sets.union(earlier, there)
            rivals = (other for other in later if sets.intersection(taken, later[other]))
            missed = {other: later[other] for other in rivals if not self._is_a_special_case(option, other)}
            yield from (((option, *found), data) for found, data in self._largest(missed, taken, 1))

    def _largest(self, ways: _Ways, data: int, least: int) -> Iterator[tuple[tuple[Option, ...], int]]:
        """Each set that is usable together and is no part of a larger one, with the data for which it is."""
        sets = self._sets
        data = sets.intersection(data, self._two_of(list(ways.values())) if least > 1 else sets.any_of(ways.values()))
        while data:
            self._graph.budget.spend(2 * len(ways))
            found, there = list[Option](), data
            for option, usable in ways.items():
                if both := sets.intersection(there, usable):
                    found, there = [*found, option], both
            yield tuple(found), there
            data = sets.intersection(
                data, sets.any_of(usable for option, usable in ways.items() if option not in found)
            )

    def _is_a_special_case(self, earlier: Option, later: Option) -> bool:
        """Listing the narrower case first is a way to say which is meant. Two equal conditions say nothing."""
        narrow, wide = earlier.when, later.when
        return not wide or (self._implies(narrow, wide) and not self._implies(wide, narrow))

    def _implies(self, narrow: Condition, wide: Condition) -> bool:
        everyone = map(self._graph.answers, self._graph.world.requesters)
        return not any(self._sets.without(each.to(narrow)[True], each.to(wide)[True]) for each in everyone)


def _standing_for(outcome: Outcome, path: str, situation: Situation) -> Option | None:
    route = first_route(situation, outcome, situation.request.data, path)
    return route.option if route else None
