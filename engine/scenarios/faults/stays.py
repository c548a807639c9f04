"""The requests that a search found in a state, of the top level or of a track."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple, TypeVar

from engine.definition.compiled import Outcome, Process, State
from engine.run.history.events import Taken
from engine.run.request import Request
from engine.run.situation import Situation
from engine.run.standing.help_to_come import may_be_helped
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop, Node, Region
from engine.scenarios.explore.sets import ALL, NONE
from engine.scenarios.explore.telling_apart.timing import NOW, Timetable

T = TypeVar("T")


class Stay(NamedTuple):
    """Those at one node whose visit has the same timers ahead. `request` looks at that level."""

    node: Node
    data: int
    request: Request
    timetable: Timetable | None

    @property
    def is_resting(self) -> bool:
        return self.node.phase == "resting"

    @property
    def edges(self) -> Iterator[Edge]:
        return (edge for edge in self.node.out if edge.state == self.request.state)

    def live(self, state: State, key: str) -> Outcome | None:
        return (state.while_open if self.request.status == "open" else state.once_closed).get(key)


class Stays:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._sets, self._whereabouts = graph, graph.variables.sets, graph.variables.whereabouts
        self._nodes: dict[str, list[Node]] = {}
        # Nothing else happens until all the tracks of a visit have started.
        for node in (node for node in graph.nodes if not node.starts):
            self._nodes.setdefault(node.request.state, []).append(node)
        self._known: dict[str, list[Stay]] = {}
        self._hopes: list[tuple[Stay, Stay, bool]] | None = None

    def of(self, state: State) -> list[Stay]:
        if state.key not in self._known:
            self._known[state.key] = list(self._in(state))
        return self._known[state.key]

    def _in(self, state: State) -> Iterator[Stay]:
        graph, sets, whereabouts, level = self._graph, self._sets, self._whereabouts, state.track
        if level and state not in graph.survey.tracks.states.get(level, ()):
            return
        for node in self._nodes.get(graph.survey.tracks.top_of(state.key), ()):
            if not level:
                yield Stay(node, node.reached, node.request, node.timetable)
                continue
            data = sets.intersection(node.reached, whereabouts.in_state(state.key))
            data = data if node.request.status == "open" else NONE
            while data:
                alike = sets.only(valuation := sets.pick(data), whereabouts.bits_of(level))
                request = graph.situation(node, valuation, None, [level]).request.at(level)
                timetable = whereabouts.detail_of(level, valuation).timetable
                yield Stay(node, sets.intersection(data, alike), request, timetable)
                data = sets.without(data, alike)

    def cases(self, stay: Stay, data: int, ask: Callable[[Situation], T]) -> Iterator[tuple[int, T]]:
        return self._graph.cases(stay.node, data, ask, stay.request.track)

    def looked_at(self, stay: Stay) -> int:
        """Those for which the clock gets as far as this level."""
        if stay.is_resting or not stay.request.track:
            return stay.data
        levels = [track.key for track in self._graph.survey.tracks.within(stay.node.request.state)]
        earlier = {"", *levels[: levels.index(stay.request.track)]}
        taken = (e.guard for e in stay.node.out if any(type(it) is Taken and it.track in earlier for it in e.events))
        return self._sets.without(stay.data, self._sets.any_of(taken))

    def stuck_otherwise(self, faulty: Process) -> Iterator[Region]:
        """A visit that cannot go on is stuck unless another level may help, which is read from their settings alone."""
        if self._hopes is None:
            self._hopes = [(*pair, self._is_helped(self._graph.process, *pair)) for pair in self._halted_beside()]
        for halted, other, is_helped in self._hopes:
            if self._is_helped(faulty, halted, other) != is_helped:
                yield {halted.node: halted.data}

    def _is_helped(self, process: Process, *pair: Stay) -> bool:
        halted, other = (Situation(process, each.request, self._graph.world.people, NOW) for each in pair)
        return may_be_helped(halted, [other])

    def _halted_beside(self) -> Iterator[tuple[Stay, Stay]]:
        """One for each two states that run at once, where nobody may be able to decide in the first."""
        graph, sets, seen = self._graph, self._sets, set[tuple[str, str, bool]]()
        for top in filter(graph.survey.tracks.within, self._nodes):
            states = [graph.process.states[top], *graph.survey.tracks.states_within(top)]
            resting = [stay for state in states for stay in self.of(state) if stay.is_resting]
            for stay, holds_a_track in chain.from_iterable(map(self._halted, resting)):
                for other in (each for each in resting if each.node is stay.node):
                    key = stay.request.state, other.request.state, holds_a_track
                    is_new = key not in seen and other.request.track != stay.request.track
                    if is_new and (data := sets.intersection(stay.data, other.data)):
                        seen.add(key)
                        yield stay._replace(data=data), other

    def _halted(self, stay: Stay) -> Iterator[tuple[Stay, bool]]:
        """With and without a track of their own that runs."""
        graph, sets, state = self._graph, self._sets, self._graph.process.states[stay.request.state]
        decisions = (e for e in stay.edges if e.move.verb == "decide" and e.move.outcome and e.move.outcome.awaited)
        going = sets.any_of(graph.backward(Hop.freely(edge), ALL) for edge in decisions if not edge.refusal)
        holding = sets.any_of(self._whereabouts.running(track.key) for track in state.tracks)
        rest, level = sets.without(stay.data, going), stay.request.track
        waits = sets.intersection(rest, holding) if any(each.awaited for each in state.while_open.values()) else NONE
        for data, holds_a_track in ((sets.without(rest, holding), False), (waits, True)):
            if data:
                whole = [level, *(track.key for track in state.tracks)]
                request = graph.situation(stay.node, sets.pick(data), None, list(filter(None, whole))).request
                yield stay._replace(data=data, request=request.at(level)), holds_a_track
