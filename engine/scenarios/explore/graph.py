"""What a search found: the places where a request can be, the data it can have there, and the moves between."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import TypeVar

from engine.definition.compiled import Process
from engine.definition.paths import TOP
from engine.run.request import NOBODY, Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.scenarios.explore.budget import Budget
from engine.scenarios.explore.lines.turns import InTurn
from engine.scenarios.explore.searching.answers import Answers
from engine.scenarios.explore.searching.nodes import Edge, Hop, Node, Region
from engine.scenarios.explore.searching.recording import Recording
from engine.scenarios.explore.sets import ALL, EVERY_VARIABLE, NONE, Valuation
from engine.scenarios.explore.telling_apart.survey import Survey
from engine.scenarios.explore.telling_apart.timing import NOW, Timetables
from engine.scenarios.explore.telling_apart.variables import Change, Variables
from engine.scenarios.explore.telling_apart.world import World

T = TypeVar("T")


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
    timetables: Timetables
    budget: Budget
    origin: Node  # where a request is before it starts
    nodes: list[Node] = field(default_factory=list)
    cut_short: bool = True
    _answers: dict[str, Answers] = field(default_factory=dict)
    _latest: tuple[Node, Valuation, Sequence[str], Request, People] | None = None

    @property
    def process(self) -> Process:
        return self.survey.process

    @property
    def blind_spots(self) -> dict[str, str]:
        """A sentence for each thing that the search leaves out, by what it is about."""
        return self.variables.classes.blind_spots | self.timetables.blind_spots | self.survey.blind_spots

    def edges(self) -> list[Edge]:
        return [edge for node in (self.origin, *self.nodes) for edge in node.out]

    def answers(self, requester: str, level: str = TOP) -> Answers:
        if requester not in self._answers:
            self._answers[requester] = Answers(self.survey, self.world, self.variables, requester, self.budget)
        return self._answers[requester].at(level) if level else self._answers[requester]

    def situation(
        self, node: Node, valuation: Valuation, recording: Recording | None = None, tracks: Sequence[str] = ()
    ) -> Situation:
        """Of other `tracks` it has only the status."""
        if self._latest is None or self._latest[:3] != (node, valuation, tracks):  # Most tries at a node begin alike.
            request = node.request.copy()
            self._latest = node, valuation, tracks, request, self.variables.fill_in(request, valuation, tracks)
        return Situation(self.survey.process, self._latest[3], self._latest[4], NOW, recording)

    def resting_in(self, state: str) -> Region:
        """Of any level."""
        top, there = self.survey.tracks.top_of(state), self.variables.whereabouts.in_state(state)
        nodes = (node for node in self.nodes if node.request.state == top and node.phase == "resting")
        return {node: data for node in nodes if (data := self.variables.sets.intersection(node.reached, there))}

    def empty_line(self, node: Node) -> int:
        """The requests that wait here with nobody in their line. That is for the check of people to report."""
        sets, found = self.variables.sets, NONE
        for key, line in self.survey.lines.of.items() if node.phase == "resting" else ():
            if self.survey.tracks.top_of(key) == node.request.state:
                is_empty = self.answers(node.request.requester).turns.first(line, NOBODY)[None]
                found = sets.union(found, sets.intersection(is_empty, self.variables.whereabouts.in_state(key)))
        return sets.intersection(node.reached, found)

    def cases(self, node: Node, data: int, ask: Callable[[Situation], T], level: str = TOP) -> Iterator[tuple[int, T]]:
        """The parts of a set for which one of the step's own functions gives one answer, each with that answer.

        To ask in a track, the set must have it at one place.
        """
        sets = self.variables.sets
        while data:
            valuation = sets.pick(data)
            recording = Recording(self.variables, self.answers(node.request.requester, level), valuation, valuation)
            self.budget.spend(20)
            situation = self.situation(node, valuation, recording, [level] if level else ()).at(level)
            if situation.request.state in self.survey.lines.of:
                situation = InTurn(situation, recording.read_turn(level))
            answer = ask(situation)
            yield sets.intersection(data, guard := recording.guard), answer
            data = sets.without(data, guard)

    def _sliced(self, hop: Hop, kept: int) -> tuple[int, int, int, Change | None, int]:
        """Variables that are not `kept` are taken to be whatever suits the hop, which can only let more through."""
        edge, before, editable, guard, forced = hop
        self.budget.spend(3)
        if kept == EVERY_VARIABLE:
            return before, editable, guard, forced, edge.values
        ignoring, others = self.variables.sets.ignoring, ~kept
        forced = forced if forced and kept >> forced.variable & 1 else None
        return ignoring(before, others), editable & kept, ignoring(guard, others), forced, ignoring(edge.values, others)

    def forward(self, hop: Hop, data: int, kept: int = EVERY_VARIABLE) -> int:
        sets = self.variables.sets
        before, editable, guard, forced, values = self._sliced(hop, kept)
        if editable or before != ALL:
            data = self.variables.edited(sets.intersection(data, before), editable, forced)
        return sets.after_setting(sets.intersection(data, guard), values)

    def backward(self, hop: Hop, data: int, kept: int = EVERY_VARIABLE) -> int:
        sets = self.variables.sets
        before, editable, guard, forced, values = self._sliced(hop, kept)
        edited = sets.intersection(sets.before_setting(data, values), guard)
        return sets.intersection(self.variables.edited(edited, editable, forced, back=True), before)

    def grown(self, hop: Hop, data: int, *, back: bool = False) -> int:
        """A set, with what a track's move that comes back to its node makes of it."""
        sets, move = self.variables.sets, self.backward if back else self.forward
        involved = self.variables.with_ties(hop.editable) | sets.variables_of(hop.edge.values)
        involved |= sets.variables_of(hop.before) | sets.variables_of(hop.guard)
        ignored = ~hop.edge.target.needed
        return sets.locally(data, involved, lambda part: sets.union(part, sets.ignoring(move(hop, part), ignored)))

    def as_edited(self, hop: Hop, data: int) -> int:
        """The data, once edited, that this hop takes into a set."""
        sets = self.variables.sets
        return sets.intersection(sets.before_setting(data, hop.edge.values), hop.guard)

    def when_taking(self, edge: Edge) -> int:
        """The data, once edited, with which requests take an edge."""
        sets = self.variables.sets
        edited = self.variables.edited(sets.intersection(edge.source.reached, edge.before), edge.editable)
        return sets.intersection(edited, edge.guard)

    def spread(
        self,
        region: Region,
        allowed: Callable[[Edge], bool],
        *,
        back: bool = False,
        hop_of: Callable[[Edge], Hop] = Hop.freely,
    ) -> Region:
        """All that a region leads to by accepted moves, or with `back`, all that leads to it."""
        sets, found = self.variables.sets, dict(region)
        todo = Sweeps(found, back=back)
        for node in todo:
            edges = node.into[::-1] if back else node.out
            if self.survey.tracks.within(node.request.state):
                data = found[node]
                for edge in (edge for edge in edges if edge.is_within_its_node and allowed(edge)):
                    data = self.grown(hop_of(edge), data, back=back)
                if (data := sets.union(found[node], sets.intersection(data, node.reached))) != found[node]:
                    found[node] = data
                    if data != node.reached:
                        todo.add(node)
            for edge in edges:
                other = edge.source if back else edge.target
                if edge.refusal or found.get(other) == other.reached or edge.is_within_its_node or not allowed(edge):
                    continue
                data = found[node]
                if not edge.is_for_all:
                    data = (self.backward if back else self.forward)(hop_of(edge), data)
                data = sets.intersection(sets.ignoring(data, ~other.needed), other.reached)
                grown = sets.union(found.get(other, NONE), data)
                if grown != found.get(other, NONE):
                    found[other] = grown
                    todo.add(other)
        return found

    def outside(self, region: Region, excluded: Region) -> Region:
        without = self.variables.sets.without
        return {node: rest for node, data in region.items() if (rest := without(data, excluded.get(node, NONE)))}
