"""Shortest runs through a graph, counted in the steps of their scenarios."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.scenarios.explore.graph import Edge, Graph, Hop, Node, Region
from engine.scenarios.explore.sets import ALL, NONE, Valuation

# Follows a run: from what it remembers and an edge, each way to take the edge and what it then remembers.
Watcher = Callable[[Any, Edge], Iterable[tuple[Hop, Hashable]]]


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
                data = sets.either(data, more)
            if fresh := sets.without(data, seen.get(key, NONE)):
                graph.budget.spend(len(ways))
                seen[key] = sets.either(seen.get(key, NONE), fresh)
                layer.append(Arrival(*key, fresh, steps, ways))


def run_to(graph: Graph, arrival: Arrival, data: int = ALL, then: Edge | None = None) -> list[Leg]:
    """One run that arrives with some of this data and then takes one more edge. It edits no more than it must."""
    sets = graph.variables.sets
    hops = [(Hop.freely(then), ALL)] if then else []
    data = sets.both(data, arrival.data)
    while arrival.ways:
        earlier, hop, brought = next(way for way in arrival.ways if sets.both(way[2], data))
        hops.append((hop, sets.both(brought, data)))
        arrival, data = earlier, sets.both(graph.backward(*hops[-1]), earlier.data)
    legs, valuation = [], sets.pick(data)
    for hop, goal in reversed(hops):
        edited = valuation
        if hop.editable:
            possible = graph.variables.edited(sets.exactly(dict(enumerate(valuation))), hop.editable, hop.forced)
            edited = sets.pick(sets.both(possible, graph.as_edited(hop.edge, goal)), valuation)
        legs.append(Leg(hop, valuation, edited))
        valuation = tuple(hop.edge.writes.get(number, value) for number, value in enumerate(edited))
    return legs


def runs_into(graph: Graph, region: Region) -> Iterator[list[Leg]]:
    for arrival in arrivals(graph):
        if data := graph.variables.sets.both(arrival.data, region.get(arrival.node, NONE)):
            yield run_to(graph, arrival, data)


def runs_through(graph: Graph, edges: Iterable[Edge], within: Region | None = None) -> Iterator[list[Leg]]:
    """Runs that end with one of these edges, taken from within a region."""
    sets, wanted = graph.variables.sets, set(edges)
    for arrival in arrivals(graph):
        here = sets.both(arrival.data, ALL if within is None else within.get(arrival.node, NONE))
        for edge in sorted(wanted.intersection(arrival.node.out), key=lambda e: (e.steps, arrival.node.out.index(e))):
            if data := sets.both(here, graph.backward(Hop.freely(edge), ALL)):
                yield run_to(graph, arrival, data, edge)
