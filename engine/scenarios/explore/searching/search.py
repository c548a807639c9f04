"""Trying every move from everywhere that a request can get."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from engine.definition.compiled import Process
from engine.run.request import Request
from engine.scenarios.explore.budget import Budget, OutOfBudget
from engine.scenarios.explore.forms.relation import Relation
from engine.scenarios.explore.graph import Graph, Sweeps
from engine.scenarios.explore.searching.answers import Answers
from engine.scenarios.explore.searching.circles import circling
from engine.scenarios.explore.searching.moves import Move, moves_of_people
from engine.scenarios.explore.searching.nodes import Edge, Hop, Node
from engine.scenarios.explore.searching.trying import Trying
from engine.scenarios.explore.sets import ALL, EVERY_VARIABLE, NONE
from engine.scenarios.explore.telling_apart.remembering import Remembered
from engine.scenarios.explore.telling_apart.survey import Survey
from engine.scenarios.explore.telling_apart.timing import NO_TIMERS, Timetables
from engine.scenarios.explore.telling_apart.variables import FORGOTTEN, SHARED, Variables
from engine.scenarios.explore.telling_apart.world import World


def explore(
    process: Process,
    budget: Budget,
    remembering: frozenset[str] = frozenset(),
    *,
    every_reminder: bool = False,
    meanwhile: Callable[[Graph], None] | None = None,
) -> Graph | None:
    """None if the budget does not even stretch to a beginning. `meanwhile` is shown the graph as it grows.

    What `previous` means in a state is forgotten on leaving it, unless that is one of `remembering`, or the guesses
    that take its place would let a request do something that it otherwise cannot.
    """
    graph = None
    try:
        while True:
            search = _Search(process, budget, remembering, every_reminder)
            graph = search.graph
            search.run(meanwhile)
            if not (more := _guessed_to_get_further(graph)):
                graph.cut_short = False
                return graph
            remembering |= more
    except OutOfBudget:
        return graph


def _guessed_to_get_further(graph: Graph) -> frozenset[str]:
    edges = graph.edges()
    guesses = [edge for edge in edges if edge.is_a_guess]
    if not guesses:
        return frozenset()
    sure = graph.spread({graph.origin: graph.origin.reached}, lambda edge: not edge.is_a_guess)
    taken = (edge for edge in edges if graph.forward(Hop.freely(edge), sure.get(edge.source, NONE)))
    if {mark for edge in taken for mark in edge.marks} == {mark for edge in edges for mark in edge.marks}:
        return frozenset()
    return frozenset(edge.source.request.state for edge in guesses)


@dataclass(slots=True)
class _Trial:
    """A move at a node. For each part of the data as it was, the edited data for which the move's result is known."""

    move: Move
    editable: int
    known: list[list[int]]


class _Search:
    def __init__(self, process: Process, budget: Budget, remembering: frozenset[str], every_reminder: bool) -> None:
        survey = Survey(process)
        world = World(survey)
        self._remembered = Remembered(survey, world)
        self._variables = variables = Variables(survey, world, self._remembered.facts, remembering, budget)
        self._sets = variables.sets
        if variables.tied:
            variables.relation = Relation(variables, Answers(survey, world, variables, world.requesters[0], budget))
        origin = Node(Request("", "", ""), "resting", NO_TIMERS, (-1, 0), EVERY_VARIABLE, variables.at_start())
        timetables = Timetables(process, survey.matters, budget, every_reminder)
        self.graph = Graph(survey, world, variables, timetables, budget, origin)
        self._trying = Trying(self.graph, self._remembered)
        self._trials: dict[Node, list[_Trial]] = {}
        self._moves: dict[tuple[str, bool], list[tuple[Move, int]]] = {}
        self._guessed: dict[Node, int] = {}

    def run(self, meanwhile: Callable[[Graph], None] | None) -> None:
        """The clock's moves are followed as if there were no limit to them. If that is wrong, all is done again."""
        graph, known = self.graph, self._trying.circling
        self._spread(meanwhile)
        while more := graph.outside(circling(graph), known):
            known.update({node: self._sets.union(known.get(node, NONE), data) for node, data in more.items()})
            self._trials, self._guessed, self._trying.senders = {}, {}, {}
            for node in (graph.origin, *graph.nodes):
                node.out, node.into, node.tried = [], [], NONE
                node.reached = node.reached if node is graph.origin else NONE
            self._spread(meanwhile)
        graph.nodes[:] = (node for node in graph.nodes if node.reached)

    def _spread(self, meanwhile: Callable[[Graph], None] | None) -> None:
        graph, sets, todo = self.graph, self._sets, Sweeps([self.graph.origin])
        while True:
            for node in todo:
                reached = node.reached
                self._learn(node)
                for edge in node.out:
                    if not edge.refusal and (target := edge.target).reached != ALL:
                        data = reached if edge.is_for_all else graph.forward(Hop.freely(edge), reached)
                        data = sets.ignoring(data, ~target.needed)
                        if (grown := sets.union(target.reached, data)) != target.reached:
                            target.reached = grown
                            todo.add(target)
                node.tried = reached
                if meanwhile:
                    meanwhile(graph)
            if not (guessing := [node for node in graph.nodes if self._add_guesses(node)]):
                return
            todo = Sweeps(guessing)

    def _learn(self, node: Node) -> None:
        """Try each move until its result is known for all that is here."""
        sets, variables = self._sets, self._variables
        if node not in self._trials:
            self._trials[node] = [_Trial(move, editable, [[ALL, NONE]]) for move, editable in self._moves_at(node)]
        self.graph.budget.spend(len(self._trials[node]))
        for trial in self._trials[node]:
            for part in trial.known:
                while part[1] != ALL and (data := sets.intersection(node.reached, part[0])):
                    rest = sets.without(variables.edited(data, trial.editable) if trial.editable else data, part[1])
                    if not rest:
                        break
                    old = new = sets.pick(rest)
                    if trial.editable:
                        old = variables.one_edited(new, trial.editable, data, None, True)
                    before, guard, edges = self._trying.move(node, trial.move, trial.editable, old, new)
                    if before != ALL and (other := sets.without(part[0], before)):
                        trial.known.append([other, part[1]])
                        part[0] = sets.intersection(part[0], before)
                    part[1] = sets.union(part[1], guard)
                    for edge in edges:
                        _link(edge)

    def _moves_at(self, node: Node) -> Iterator[tuple[Move, int]]:
        process, request = self.graph.process, node.request
        if node is self.graph.origin:
            for name in self.graph.world.requesters:
                yield from ((Move("start", actor=name, state=key), 0) for key in process.starts)
        elif node.phase != "resting":
            yield Move("go_on"), 0
        else:
            key = state, is_open = request.state, request.status == "open"
            if key not in self._moves:
                moves = moves_of_people(self._variables, self._remembered, process.states[state], is_open)
                self._moves[key] = [(m, self._editable_by(m)) for m in moves]
            yield from self._moves[key]
            if node.timetable != NO_TIMERS:
                yield Move("wait"), 0
            for date, count in self.graph.survey.counts.items():
                if node.needed & self._variables.numbers([count]):
                    yield Move("wait", date=date), 0

    def _editable_by(self, move: Move) -> int:
        return self._variables.editable(move.editable) if move.editable else 0

    def _add_guesses(self, node: Node) -> bool:
        """Where `previous` is forgotten, it may mean any state from which a request is ever sent here."""
        sets, state = self._sets, node.request.state
        if self._variables.previous.get(state) != SHARED or node.phase != "resting" or not node.needed:
            return False
        forgotten = sets.exactly({SHARED: FORGOTTEN})
        senders = list(self._trying.senders.get(state, ()))[self._guessed.get(node, 0) :]
        if not (senders and sets.intersection(node.reached, forgotten)):
            return False
        self._guessed[node] = len(self._trying.senders[state])
        for sender in senders:
            _link(Edge(node, node, Move("recall"), ALL, 0, forgotten, sets.exactly({SHARED: sender})))
        return True


def _link(edge: Edge) -> None:
    edge.source.out.append(edge)
    edge.target.into.append(edge)
