"""Trying every move from everywhere that a request can get."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product

from engine.definition.compiled import Process, State, Track
from engine.run.request import Request
from engine.scenarios.covering.parts import along_the_arrows
from engine.scenarios.explore.budget import Budget, OutOfBudget
from engine.scenarios.explore.forms.relation import Relation
from engine.scenarios.explore.graph import Graph, Sweeps
from engine.scenarios.explore.searching.answers import Answers
from engine.scenarios.explore.searching.circles import circling
from engine.scenarios.explore.searching.moves import Move, moves_of_people, moves_with_more_fields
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
    edges: list[Edge] = field(default_factory=list)

    def link(self, edge: Edge) -> None:
        self.edges.append(edge)
        edge.source.out.append(edge)
        edge.target.into.append(edge)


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
        self._moves: dict[tuple[str, bool], list[tuple[Move, int, int]]] = {}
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
        graph, todo = self.graph, Sweeps([self.graph.origin])
        while True:
            for node in todo:
                reached = node.reached
                if node not in self._trials:
                    self._trials[node] = list(self._trials_at(node))
                graph.budget.spend(len(self._trials[node]))
                for trial in self._trials[node]:
                    # A track's moves come back to this node. Each goes on from the last, so one pass does for all.
                    self._learn(node, trial)
                    for edge in trial.edges:
                        if not edge.refusal and (target := edge.target).reached != ALL and self._follow(edge):
                            todo.add(target)
                node.tried = reached
                if meanwhile:
                    meanwhile(graph)
            if not (guessing := [node for node in graph.nodes if self._add_guesses(node)]):
                return
            todo = Sweeps(guessing)

    def _follow(self, edge: Edge) -> bool:
        """Whether it brings anything new."""
        graph, sets, known, data = self.graph, self._sets, edge.target.reached, edge.source.reached
        if edge.is_within_its_node:
            edge.target.reached = graph.grown(Hop.freely(edge), data)
        else:
            data = data if edge.is_for_all else graph.forward(Hop.freely(edge), data)
            edge.target.reached = sets.union(known, sets.ignoring(data, ~edge.target.needed))
        return edge.target.reached != known

    def _learn(self, node: Node, trial: _Trial) -> None:
        """Try the move until its result is known for all that is here."""
        sets, variables = self._sets, self._variables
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
                    trial.link(edge)

    def _trials_at(self, node: Node) -> Iterator[_Trial]:
        process, request, survey = self.graph.process, node.request, self.graph.survey
        if node is self.graph.origin:
            for name, start in product(self.graph.world.requesters, process.starts):
                yield _Trial(Move("start", actor=name, state=start), 0, [[ALL, NONE]])
            return
        if node.phase != "resting":
            yield _Trial(Move("go_on"), 0, [[ALL, NONE]])
            return
        is_open = request.status == "open"
        in_tracks = (state for track in survey.tracks.within(request.state) for state in self._in_order(track))
        for state in (*(in_tracks if is_open else ()), process.states[request.state]):
            if (key := (state.key, is_open)) not in self._moves:
                self._moves[key] = list(self._moves_in(state, is_open))
            yield from (_Trial(move, editable, [[ALL, elsewhere]]) for move, editable, elsewhere in self._moves[key])
        if node.timetable != NO_TIMERS:
            yield _Trial(Move("wait"), 0, [[ALL, NONE]])
        for date, count in survey.counts.items():
            if node.needed & self._variables.numbers([count]):
                yield _Trial(Move("wait", date=date), 0, [[ALL, NONE]])

    def _in_order(self, track: Track) -> list[State]:
        if not track.start or not self.graph.survey.tracks.states[track.key]:
            return []
        return [track.states[key] for key in along_the_arrows(self.graph.process, [track.start.key]) if key]

    def _moves_in(self, state: State, is_open: bool) -> Iterator[tuple[Move, int, int]]:
        """Each with what it can edit, and the requests that are not there."""
        sets, in_state = self._sets, self._variables.whereabouts.in_state
        moves = list(moves_of_people(self._variables, self._remembered, state, is_open))
        moves += list(moves_with_more_fields(self.graph.survey, state, moves)) if is_open else ()
        if state.track:
            moves = [move._replace(state=state.key) for move in (*moves, *[Move("wait")] * state.has_timers)]
        for move in moves:
            there = sets.all_of(map(in_state, filter(None, (move.state, move.beside))))
            yield move, self._editable_by(move), sets.without(ALL, there)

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
        self._trials[node].append(trial := _Trial(Move("recall"), 0, []))
        for sender in senders:
            trial.link(Edge(node, node, trial.move, ALL, 0, forgotten, sets.exactly({SHARED: sender})))
        return True
