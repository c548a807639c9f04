"""Shortest runs through a graph, counted in the steps of their scenarios."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

from engine.scenarios.explore.budget import KEEPING_COST
from engine.scenarios.explore.graph import Edge, Graph, Hop, Node, Region, Sweeps
from engine.scenarios.explore.sets import ALL, NONE, Valuation

# Follows a run: from what it remembers and an edge, each way to take the edge and what it then remembers.
Watcher = Callable[[Any, Edge], Iterable[tuple[Hop, Hashable]]]
# From a node and what is remembered there, the data with which a run has got where it was wanted.
Goal = Callable[[Node, Any], int]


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


def accepted(memory: Hashable, edge: Edge) -> Iterable[tuple[Hop, Hashable]]:
    return () if edge.refusal else ((Hop.freely(edge), memory),)


def arrivals(
    graph: Graph, watcher: Watcher = accepted, memory: Hashable = None, since: Arrival | None = None
) -> Iterator[Arrival]:
    """Nearest first, from the start or from where an earlier search got to."""
    sets = graph.variables.sets
    since = since or Arrival(graph.origin, None, graph.origin.reached, 0, [])
    seen: dict[tuple[Node, Hashable], int] = {(since.node, memory): since.data}
    ahead: dict[int, dict[tuple[Node, Hashable], list[tuple[Arrival, Hop, int]]]] = {}
    layer = [Arrival(since.node, memory, since.data, since.steps, since.ways)]
    while True:
        for arrival in layer:
            yield arrival
            for edge in arrival.node.out:
                for hop, remembered in watcher(arrival.memory, edge):
                    if data := graph.forward(hop, arrival.data):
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


def run_to(graph: Graph, arrival: Arrival, data: int = ALL, then: Edge | None = None) -> list[Leg]:
    """One run that arrives with some of this data and then takes one more edge. It edits no more than it must."""
    sets = graph.variables.sets
    hops = [(Hop.freely(then), ALL)] if then else []
    data = sets.intersection(data, arrival.data)
    while arrival.ways:
        earlier, hop, brought = next(way for way in arrival.ways if sets.intersection(way[2], data))
        hops.append((hop, sets.intersection(brought, data)))
        arrival, data = earlier, sets.intersection(graph.backward(*hops[-1]), earlier.data)
    legs, valuation = [], sets.pick(data)
    for hop, goal in reversed(hops):
        edited = valuation
        if hop.editable:
            possible = graph.variables.edited(sets.exactly(dict(enumerate(valuation))), hop.editable, hop.forced)
            edited = sets.pick(sets.intersection(possible, graph.as_edited(hop.edge, goal)), valuation)
        legs.append(Leg(hop, valuation, edited))
        valuation = tuple(hop.edge.writes.get(number, value) for number, value in enumerate(edited))
    return legs


def runs_until(graph: Graph, watcher: Watcher, memory: Hashable, goal: Goal) -> Iterator[list[Leg]]:
    if some_run(graph, watcher, memory, goal):
        for arrival in arrivals(graph, watcher, memory):
            if data := graph.variables.sets.intersection(arrival.data, goal(arrival.node, arrival.memory)):
                yield run_to(graph, arrival, data)


def some_run(graph: Graph, watcher: Watcher, memory: Hashable, goal: Goal) -> list[Leg] | None:
    """Not the shortest, but much cheaper, since data that arrives after different numbers of steps is merged."""
    sets, todo = graph.variables.sets, Sweeps([graph.origin])
    reached = {graph.origin: {memory: Arrival(graph.origin, memory, graph.origin.reached, 0, [])}}
    for node in todo:
        for here, edge in product(list(reached[node].values()), node.out):
            for hop, remembered in watcher(here.memory, edge):
                there, data = reached.setdefault(edge.target, {}), graph.forward(hop, here.data)
                known = there.get(remembered) or Arrival(edge.target, remembered, NONE, 0, [])
                if (grown := sets.union(known.data, data)) != known.data:
                    graph.budget.spend(2 * KEEPING_COST + len(known.ways) // 8)
                    there[remembered] = replace(known, data=grown, ways=[*known.ways, (here, hop, data)])
                    if wanted := sets.intersection(grown, goal(edge.target, remembered)):
                        return run_to(graph, there[remembered], wanted)
                    todo.add(edge.target)
    return None


def runs_into(graph: Graph, region: Region) -> Iterator[list[Leg]]:
    for arrival in arrivals(graph):
        if data := graph.variables.sets.intersection(arrival.data, region.get(arrival.node, NONE)):
            yield run_to(graph, arrival, data)


def runs_through(graph: Graph, edges: Iterable[Edge], within: Region | None = None) -> Iterator[list[Leg]]:
    """Runs that end with one of these edges, taken from within a region."""
    sets, wanted = graph.variables.sets, set(edges)
    for arrival in arrivals(graph):
        here = sets.intersection(arrival.data, ALL if within is None else within.get(arrival.node, NONE))
        for edge in sorted(filter(wanted.__contains__, arrival.node.out), key=lambda edge: edge.steps):
            if data := sets.intersection(here, graph.backward(Hop.freely(edge), ALL)):
                yield run_to(graph, arrival, data, edge)
