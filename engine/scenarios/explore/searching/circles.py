"""Where the clock would make more moves at one instant than the step allows."""

from engine.run.lines import goes_on_in_line
from engine.run.moving.clock import MAX_AUTOMATIC_MOVES
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop, Region
from engine.scenarios.explore.sets import ALL, NONE


def circling(graph: Graph) -> Region:
    """The passing requests that have that many ahead of them."""
    sets = graph.variables.sets
    edges = [edge for node in graph.nodes if node.phase == "passing" for edge in node.out]
    if not _are_enough(graph, edges):
        return {}
    moves = {edge for edge in edges if _counts(graph, edge)}
    region = {edge.target: ALL for edge in edges}
    for _ in range(MAX_AUTOMATIC_MOVES):
        earlier = Region()
        for edge in (edge for edge in edges if edge in moves and edge.target in region):
            data = sets.intersection(edge.source.reached, graph.backward(Hop.freely(edge), region[edge.target]))
            if data:
                earlier[edge.source] = sets.union(earlier.get(edge.source, NONE), data)
        # A reminder is no move, nor is going along a line.
        earlier = graph.spread(earlier, lambda edge: edge.source.phase == "passing" and edge not in moves, back=True)
        if earlier == region:
            break
        region = earlier
    return region


def _counts(graph: Graph, edge: Edge) -> bool:
    places = range(len(edge.events))
    return edge.moves_on and not any(goes_on_in_line(graph.process, edge.events, place) for place in places)


def _are_enough(graph: Graph, edges: list[Edge]) -> bool:
    """Whether so many can follow one another, whatever the data."""
    for _ in range(MAX_AUTOMATIC_MOVES - 1):
        graph.budget.spend(len(edges) // 8)
        sources = {edge.source for edge in edges}
        edges = [edge for edge in edges if edge.target in sources]
        if not edges:
            return False
    return True
