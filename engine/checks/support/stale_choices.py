"""Runs that complete on a route which their data, edited since, would no longer choose."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from engine.checks.support.arrows import reachable
from engine.checks.support.evidence import Evidence, Shown
from engine.scenarios.explore.graph import Edge, Graph, Hop, Node
from engine.scenarios.explore.paths import Leg, runs_until, some_run
from engine.scenarios.explore.sets import ALL, NONE
from engine.scenarios.explore.variables import Change

# With more condition fields, finding the very shortest example for each of them would use up the budget.
_MOST_FIELDS_FOR_SHORTEST = 5


class _Memory(NamedTuple):
    """The choices that stand, oldest first, as far as the one being watched."""

    choices: tuple[str, ...] = ()
    alike: int = NONE  # the data that would make the watched choice as it was made, if it stands
    changed: bool = False


class _Watch(NamedTuple):
    """Follows the choice that a field makes in a state, and the field's last change, made in one of `places`.

    With `undoing`, those choices are taken to be the ones that stand before it, and none is remembered.
    """

    graph: Graph
    key: str
    state: str
    places: set[str]
    undoing: frozenset[str] | None

    def after(self, memory: _Memory, edge: Edge) -> _Memory:
        if memory.changed and self.graph.variables.number[self.key] in edge.writes:
            memory = memory._replace(changed=False)  # An activity has overwritten the edit.
        for left in edge.departures:
            standing = memory.choices
            if left.state in (self.undoing or standing) or (left.fields and not memory.alike):
                earlier = standing[: standing.index(left.state)] if left.state in standing else standing
                alike = left.fields.get(self.key, NONE) if left.state == self.state else NONE
                memory = _Memory(() if self.undoing else (*earlier, left.state), alike)
        return memory

    def hops(self, memory: _Memory, edge: Edge) -> Iterator[tuple[Hop, Hashable]]:
        if edge.refusal:
            return
        number = self.graph.variables.number[self.key]
        yield Hop(edge, edge.editable - {number}) if memory.changed else Hop.freely(edge), self.after(memory, edge)
        if memory.alike and not memory.changed and number in edge.editable and _source(edge) in self.places:
            yield Hop(edge, edge.editable, Change(number, True)), self.after(memory._replace(changed=True), edge)

    def goal(self, node: Node, memory: _Memory) -> int:
        is_done = memory.changed and node.request.status == "complete"
        return self.graph.variables.sets.without(ALL, memory.alike) if is_done else NONE

    def bears_out(self, legs: list[Leg]) -> bool:
        memory = _Memory()
        for hop, _, _ in legs:
            memory = self.after(memory._replace(changed=memory.changed or bool(hop.forced)), hop.edge)
        return bool(memory.alike) and memory.changed


class StaleChoices:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._graph = evidence, evidence.graph
        edges = [edge for edge in self._graph.edges() if not edge.refusal]
        editable = {key for edge in edges for key in edge.move.editable}
        # For each field that can be edited, the states in which it chooses a route, and the edges that do so.
        self.choosers: dict[str, dict[str, list[Edge]]] = {}
        for edge in edges if editable else ():
            for left in edge.departures:
                for key in sorted(editable.intersection(left.fields)):
                    self.choosers.setdefault(key, {}).setdefault(left.state, []).append(edge)

    def runs(self, key: str, state: str) -> Iterator[Shown]:
        """One for each state in which the field can be changed without its choice in `state` being made again."""
        graph, makers = self._graph, self.choosers[key][state]
        undoing = frozenset.intersection(*(self._always_chosen_before[_source(edge)] for edge in makers)) | {state}
        places = self._conceivable_places(makers, key, undoing)
        guess, exact = _Watch(graph, key, state, places, undoing), _Watch(graph, key, state, places, None)
        # Remembering every choice is costly, so it waits until a guess turns out wrong.
        while places and (legs := self._guessed(guess)):
            shown = self._evidence.played(legs) if exact.bears_out(legs) else None
            shown = shown or self._evidence.show(runs_until(graph, exact.hops, _Memory(), exact.goal))
            if shown is None:
                return
            places.remove(edited_in(shown.legs))
            yield shown

    def _guessed(self, watch: _Watch) -> list[Leg] | None:
        search = self._graph, watch.hops, _Memory(), watch.goal
        if len(self._graph.variables.fields) <= _MOST_FIELDS_FOR_SHORTEST:
            return next(runs_until(*search), None)
        return some_run(*search)

    @cached_property
    def _always_chosen_before(self) -> dict[str, frozenset[str]]:
        """For each state, the choices that every way to it has made."""
        leaving: dict[str, set[tuple[str, frozenset[str]]]] = {}
        for edge in self._graph.edges():
            choices = frozenset(left.state for left in edge.departures if left.fields)
            leaving.setdefault(_source(edge), set()).add((edge.target.request.state, choices))
        made, todo = {"": frozenset[str]()}, [""]
        while todo:
            state = todo.pop()
            for following, choices in leaving.get(state, ()):
                self._graph.budget.spend()
                arriving = made[state] | choices
                if following not in made or not made[following] <= arriving:
                    made[following] = made.get(following, arriving) & arriving
                    todo.append(following)
        return made

    def _conceivable_places(self, makers: list[Edge], key: str, undoing: frozenset[str]) -> set[str]:
        """Where the arrows alone allow such an edit, which spares most processes the search with data."""

        def kept(node: Node) -> list[Edge]:
            self._graph.budget.spend(len(node.out))
            return [e for e in node.out if not e.refusal and undoing.isdisjoint(left.state for left in e.departures)]

        def beyond(edges: list[Edge]) -> Iterable[Node]:
            return reachable((edge.target for edge in edges), lambda node: (edge.target for edge in kept(node)))

        edits = [edge for node in beyond(makers) for edge in kept(node) if key in edge.move.editable]
        return set(map(_source, edits)) if any(node.request.status == "complete" for node in beyond(edits)) else set()


def edited_in(legs: list[Leg]) -> str:
    return [_source(leg.hop.edge) for leg in legs if leg.hop.forced][-1]


def _source(edge: Edge) -> str:
    return edge.source.request.state
