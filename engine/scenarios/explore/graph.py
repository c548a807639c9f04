"""What a search found: the places where a request can rest, the data it can have there, and the moves between."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from heapq import heappop, heappush
from typing import NamedTuple

from engine.definition.compiled import Option, Process
from engine.definition.spec.scenario import RefusalCode
from engine.run.request import Request
from engine.scenarios.explore.budget import Budget
from engine.scenarios.explore.moves import Move
from engine.scenarios.explore.reading import Departure, Happening
from engine.scenarios.explore.sets import NONE
from engine.scenarios.explore.survey import Survey
from engine.scenarios.explore.variables import Change, Variables
from engine.scenarios.explore.world import World


@dataclass(slots=True, eq=False)
class Node:
    """`request` stands for all that rest here. It has no data, and nothing else that its future does not depend on."""

    request: Request
    now: datetime
    position: tuple[int, int]  # along the arrows
    reached: int = NONE
    tried: int = NONE  # the part of `reached` from which every move is known
    out: list["Edge"] = field(default_factory=list)
    into: list["Edge"] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Edge:
    """Data in `before` may be edited in `editable`. If it is then in `guard`, the move goes this way and `writes`."""

    source: Node
    move: Move
    before: int
    editable: frozenset[int]
    guard: int
    writes: Mapping[int, int]
    target: Node  # the source, if the move is refused
    steps: int
    marks: tuple[str, ...]  # what it covers
    happenings: tuple[Happening, ...]
    departures: tuple[Departure, ...]
    usable: tuple[Option, ...]
    refusal: RefusalCode | None  # only a loop or conditions: other refusals make no edge
    circles: bool
    moves_on: bool  # whether it ends the visit


class Hop(NamedTuple):
    """An edge, with its edit held to some variables or made to change one."""

    edge: Edge
    editable: frozenset[int]
    forced: Change | None = None

    @classmethod
    def freely(cls, edge: Edge) -> "Hop":
        return cls(edge, edge.editable)


Region = dict[Node, int]


class Sweeps:
    """Nodes to work on, in passes along the arrows or against them, so that data has met before it is passed on."""

    def __init__(self, nodes: Iterable[Node], *, back: bool = False) -> None:
        self._sign = -1 if back else 1
        self._heap: list[tuple[int, tuple[int, int], Node]] = []
        self._waiting: set[Node] = set()
        self._sweep, self._position = 0, (0, 0)
        for node in nodes:
            self._push(0, node)

    def _place(self, node: Node) -> tuple[int, int]:
        return self._sign * node.position[0], self._sign * node.position[1]

    def _push(self, sweep: int, node: Node) -> None:
        self._waiting.add(node)
        heappush(self._heap, (sweep, self._place(node), node))

    def add(self, node: Node) -> None:
        if node not in self._waiting:
            self._push(self._sweep + (self._place(node) <= self._position), node)

    def __iter__(self) -> Iterator[Node]:
        while self._heap:
            self._sweep, self._position, node = heappop(self._heap)
            self._waiting.remove(node)
            yield node


@dataclass(eq=False)
class Graph:
    survey: Survey
    world: World
    variables: Variables
    budget: Budget
    origin: Node  # where a request is before it starts
    nodes: list[Node]
    cut_short: bool = False

    @property
    def process(self) -> Process:
        return self.survey.process

    @property
    def blind_spots(self) -> dict[str, str]:
        """A sentence for each thing that the search leaves out, by what it is about."""
        return self.survey.blind_spots | self.world.blind_spots

    def edges(self) -> list[Edge]:
        return [edge for node in (self.origin, *self.nodes) for edge in node.out]

    def forward(self, hop: Hop, data: int) -> int:
        edge, sets = hop.edge, self.variables.sets
        self.budget.spend()
        edited = self.variables.edited(sets.intersection(data, edge.before), hop.editable, hop.forced)
        return sets.after_setting(sets.intersection(edited, edge.guard), edge.writes)

    def as_edited(self, edge: Edge, data: int) -> int:
        """The data, once edited, that this edge takes into a set."""
        sets = self.variables.sets
        return sets.intersection(sets.before_setting(data, edge.writes), edge.guard)

    def backward(self, hop: Hop, data: int) -> int:
        self.budget.spend()
        unedited = self.variables.edited(self.as_edited(hop.edge, data), hop.editable, hop.forced, back=True)
        return self.variables.sets.intersection(unedited, hop.edge.before)

    def spread(self, region: Region, allowed: Callable[[Edge], bool], *, back: bool = False) -> Region:
        """All that a region leads to by accepted moves, or with `back`, all that leads to it."""
        sets, found = self.variables.sets, dict(region)
        todo = Sweeps(found, back=back)
        for node in todo:
            for edge in node.into if back else node.out:
                if edge.refusal or not allowed(edge):
                    continue
                other, hop = edge.source if back else edge.target, Hop.freely(edge)
                if found.get(other) == other.reached:
                    continue
                data = sets.intersection((self.backward if back else self.forward)(hop, found[node]), other.reached)
                grown = sets.union(found.get(other, NONE), data)
                if grown != found.get(other, NONE):
                    found[other] = grown
                    todo.add(other)
        return found

    def outside(self, region: Region, excluded: Region) -> Region:
        without = self.variables.sets.without
        return {node: rest for node, data in region.items() if (rest := without(data, excluded.get(node, NONE)))}
