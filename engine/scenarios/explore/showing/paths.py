"""Shortest runs through a graph, counted in the steps of their scenarios."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.scenarios.explore.budget import KEEPING_COST, WATCHING_COST
from engine.scenarios.explore.graph import Graph, Sweeps
from engine.scenarios.explore.searching.nodes import Edge, Hop, Node, Region
from engine.scenarios.explore.sets import ALL, EVERY_VARIABLE, NONE, Valuation
from engine.scenarios.explore.telling_apart.variables import PREVIOUS

# Follows a run: from what it remembers and an edge, each way to take the edge and what it then remembers.
Watcher = Callable[[Any, Edge], Iterable[tuple[Hop, Hashable]]]
# From a node and what is remembered there, the data with which a run has got where it was wanted.
Goal = Callable[[Node, Any], int]
# A question that needs more variables so many times is put to all of them.
_MAX_WIDENINGS = 6


@dataclass(slots=True, eq=False)
class Arrival:
    """The data with which a request first gets to a node in so many steps, and the ways in which it comes."""

    node: Node
    memory: Any
    data: int
    steps: int
    ways: list[tuple["Arrival", Hop, int]]


class Leg(NamedTuple):
    hop: Hop
    before: Valuation
    edited: Valuation
    after: Valuation
    # What will do for the tied variables, once edited and after the hop. Real data may not give the valuations' own.
    aim: int = ALL
    need: int = ALL


def accepted(memory: Hashable, edge: Edge) -> Iterable[tuple[Hop, Hashable]]:
    return () if edge.refusal else ((Hop.freely(edge), memory),)


def runs_until(graph: Graph, watcher: Watcher, memory: Hashable, goal: Goal, about: int = 0) -> Iterator[list[Leg]]:
    """Shortest first. Only the variables that the question is `about` are kept, until a run proves to need others.

    Leaving a variable out can only add runs. So if there is none without it there is none at all, and a shortest one
    that is possible with every variable is a shortest of all.
    """
    sets, seen = graph.variables.sets, set[tuple[Hop, ...]]()
    about |= PREVIOUS  # Where `previous` leads is cheap to keep, and most runs are impossible without it.
    for widenings in range(_MAX_WIDENINGS + 1):
        kept = graph.variables.with_ties(about) if widenings < _MAX_WIDENINGS else EVERY_VARIABLE
        if not is_reached(graph, {graph.origin: graph.origin.reached}, watcher, memory, goal, kept):
            return
        for arrival in arrivals(graph, watcher, memory, kept=kept):
            wanted = goal(arrival.node, arrival.memory)
            if wanted and (data := sets.intersection(arrival.data, sets.ignoring(wanted, ~kept))):
                hops = _hops_to(graph, arrival, data, kept)
                needs = _needs(graph, hops, wanted)
                if not needs[0]:
                    about |= _in_the_way(graph, hops, needs, kept)
                    break
                if hops not in seen:
                    seen.add(hops)
                    yield _legs(graph, hops, needs)
        else:
            return


def is_reached(graph: Graph, starts: Region, watcher: Watcher, memory: Hashable, goal: Goal, kept: int) -> bool:
    """Much cheaper than `arrivals`, since data that arrives after different numbers of steps is merged."""
    sets, todo, kept = graph.variables.sets, Sweeps(starts), graph.variables.with_ties(kept)
    reached = {node: {memory: sets.ignoring(data, ~kept)} for node, data in starts.items()}
    grown = {node: {memory: None} for node in starts}
    for node in todo:
        for here in grown.pop(node):
            graph.budget.spend(WATCHING_COST * len(node.out))
            for edge in node.out:
                for hop, remembered in watcher(here, edge):
                    if not (more := graph.forward(hop, reached[node][here], kept)):
                        continue
                    there = reached.setdefault(edge.target, {})
                    known = there.get(remembered, NONE)
                    if (more := sets.union(known, more)) != known:
                        graph.budget.spend(KEEPING_COST)
                        if sets.intersection(more, sets.ignoring(goal(edge.target, remembered), ~kept)):
                            return True
                        there[remembered] = more
                        grown.setdefault(edge.target, {})[remembered] = None
                        todo.add(edge.target)
    return False


def arrivals(
    graph: Graph,
    watcher: Watcher = accepted,
    memory: Hashable = None,
    since: Arrival | None = None,
    kept: int = EVERY_VARIABLE,
) -> Iterator[Arrival]:
    """Nearest first, from the start or from where an earlier search got to."""
    sets = graph.variables.sets
    since = since or Arrival(graph.origin, None, sets.ignoring(graph.origin.reached, ~kept), 0, [])
    seen: dict[tuple[Node, Hashable], int] = {(since.node, memory): since.data}
    ahead: dict[int, dict[tuple[Node, Hashable], list[tuple[Arrival, Hop, int]]]] = {}
    layer = [Arrival(since.node, memory, since.data, since.steps, since.ways)]
    while True:
        for arrival in layer:
            yield arrival
            graph.budget.spend(WATCHING_COST * len(arrival.node.out))
            for edge in arrival.node.out:
                for hop, remembered in watcher(arrival.memory, edge):
                    if data := graph.forward(hop, arrival.data, kept):
                        bucket = ahead.setdefault(arrival.steps + edge.steps, {})
                        bucket.setdefault((edge.target, remembered), []).append((arrival, hop, data))
        if not ahead:
            return
        steps, layer = min(ahead), []
        for key, ways in ahead.pop(steps).items():
            data = NONE
            for _, _, more in ways:
                data = sets.union(data, more)
            if fresh := sets.without(data, seen.get(key, NONE)):
                graph.budget.spend(KEEPING_COST * (1 + len(ways)))
                seen[key] = sets.union(seen.get(key, NONE), fresh)
                layer.append(Arrival(*key, fresh, steps, ways))


def run_to(graph: Graph, arrival: Arrival) -> list[Leg]:
    """For one that was found with every variable kept."""
    hops = _hops_to(graph, arrival, arrival.data, EVERY_VARIABLE)
    return _legs(graph, hops, _needs(graph, hops, ALL))


def _hops_to(graph: Graph, arrival: Arrival, data: int, kept: int) -> tuple[Hop, ...]:
    sets, hops = graph.variables.sets, []
    while arrival.ways:
        earlier, hop, brought = next(way for way in arrival.ways if sets.intersection(way[2], data))
        hops.append(hop)
        data = graph.backward(hop, sets.intersection(brought, data), kept)
        arrival, data = earlier, sets.intersection(data, earlier.data)
    return tuple(reversed(hops))


def _needs(graph: Graph, hops: tuple[Hop, ...], wanted: int) -> list[int]:
    """The data that can go on to the end: of that with which a request can start, and then after each hop."""
    needs = [wanted]
    for hop in reversed(hops):
        needs.append(graph.backward(hop, needs[-1]))
    return [graph.variables.sets.intersection(needs.pop(), graph.origin.reached), *reversed(needs)]


def _in_the_way(graph: Graph, hops: tuple[Hop, ...], needs: list[int], kept: int) -> int:
    """The variables that make a run impossible, at the last hop that cannot give what the later ones need."""
    variables_of = graph.variables.sets.variables_of
    place = next(place for place, need in enumerate(needs) if need) if any(needs) else len(hops)
    hop, later = hops[place - 1], variables_of(needs[place]) & ~kept
    own = variables_of(hop.before) | variables_of(hop.guard) | variables_of(hop.edge.values)
    own |= variables_of(graph.origin.reached) if place == 1 else 0
    return later & own or later | own & ~kept or EVERY_VARIABLE


def _legs(graph: Graph, hops: tuple[Hop, ...], needs: list[int]) -> list[Leg]:
    """They edit no more than they must."""
    variables, legs = graph.variables, []
    valuation = variables.sets.pick(needs[0])
    for hop, need in zip(hops, needs[1:], strict=True):
        edited = valuation
        if hop.editable:
            edited = variables.one_edited(valuation, hop.editable, graph.as_edited(hop, need), hop.forced, False)
        legs.append(Leg(hop, valuation, edited, variables.sets.pick(hop.edge.values, edited)))
        valuation = legs[-1].after
    return _with_aims(graph, legs, needs[-1]) if variables.tied else legs


def _with_aims(graph: Graph, legs: list[Leg], need: int) -> list[Leg]:
    variables, sets, aimed = graph.variables, graph.variables.sets, []

    def of_tied(data: int, valuation: Valuation) -> int:
        return sets.before_setting(data, sets.only(valuation, sets.variables_of(data) & ~variables.tied))

    for leg in reversed(legs):
        hop, need = leg.hop, of_tied(need, leg.after)
        aim = graph.as_edited(hop, need)
        aim = of_tied(sets.intersection(aim, graph.origin.reached) if leg is legs[0] else aim, leg.edited)
        aimed.append(leg._replace(aim=aim, need=need))
        need = sets.intersection(variables.edited(aim, hop.editable, hop.forced, back=True), hop.before)
    return aimed[::-1]


def runs_into(graph: Graph, region: Region) -> Iterator[list[Leg]]:
    return runs_until(graph, accepted, None, lambda node, _: region.get(node, NONE))


def runs_through(graph: Graph, hops: Iterable[Hop]) -> Iterator[list[Leg]]:
    """Runs that end with one of these."""
    wanted: dict[Edge, list[tuple[Hop, Hashable]]] = {}
    for hop in hops:
        wanted.setdefault(hop.edge, []).append((hop, True))

    def watcher(is_done: bool, edge: Edge) -> Iterable[tuple[Hop, Hashable]]:
        return () if is_done else (*wanted.get(edge, ()), *accepted(False, edge))

    return runs_until(graph, watcher, False, lambda _, is_done: ALL if is_done else NONE)
