"""Runs that complete on a route which their data, edited since, would no longer choose."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from engine.checks.support.departures import Departure, Departures, level_of_choice
from engine.checks.support.evidence import MAX_RUNS_TRIED, Evidence, Shown
from engine.definition.paths import is_within
from engine.definition.reaching import reached_from
from engine.scenarios.explore.budget import WATCHING_COST
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop, Node
from engine.scenarios.explore.sets import ALL, NONE
from engine.scenarios.explore.showing.paths import Leg, is_reached, runs_until
from engine.scenarios.explore.telling_apart.variables import PREVIOUS, Change


class _Memory(NamedTuple):
    """The choices that stand, oldest first, as far as the one being watched."""

    choices: tuple[str, ...] = ()
    alike: int = NONE  # the data that would make the watched choice as it was made, if it stands
    changed: bool = False


class _Watch:
    """Follows the choice that a field makes in a state, and the field's last change, made in one of `places`.

    With `undoing`, those choices are taken to be the ones that stand before it, and none is remembered.
    """

    def __init__(
        self, search: "StaleChoices", key: str, state: str, places: set[str], undoing: frozenset[str] | None
    ) -> None:
        self._graph, self._departures, self._sets = search.graph, search.departures, search.graph.variables.sets
        self._search, self._level = search, level_of_choice(state)
        self._key, self._state, self._places, self._undoing = key, state, places, undoing
        self._number = search.graph.variables.number[key]
        self._ways: dict[tuple[Departure, int], list[tuple[int, int]]] = {}

    def runs(self) -> Iterator[list[Leg]]:
        return runs_until(self._graph, self._hops, _Memory(), self._goal, 1 << self._number)

    def may_follow(self, makers: list[Edge]) -> bool:
        """A quick look at only what comes after the choice."""

        def while_it_stands(memory: _Memory, edge: Edge) -> Iterator[tuple[Hop, _Memory]]:
            return (each for each in self._hops(memory, edge) if each[1].alike)

        starts = {edge.source: edge.source.reached for edge in makers}
        return is_reached(self._graph, starts, while_it_stands, _Memory(), self._goal, 1 << self._number | PREVIOUS)

    def _hops(self, memory: _Memory, edge: Edge) -> Iterator[tuple[Hop, _Memory]]:
        if edge.refusal:
            return
        hop, is_editable = Hop.freely(edge), edge.editable >> self._number & 1
        if is_editable and self._search.editing_state(edge, self._key) in self._places:
            yield from self._changed_by_the_vote(memory, hop._replace(forced=Change(self._number, True)))
        if memory.changed and is_editable:
            yield from self._after(memory, hop._replace(editable=edge.editable & ~(1 << self._number)))
            return
        yield from self._after(memory, hop)
        if memory.alike and is_editable and self._search.editing_state(edge, self._key) in self._places:
            yield from self._after(memory._replace(changed=True), hop._replace(forced=Change(self._number, True)))

    def _changed_by_the_vote(self, memory: _Memory, hop: Hop) -> Iterator[tuple[Hop, _Memory]]:
        """Whoever decides for one value can give another with that very vote, so the choice is stale as it is made."""
        if any(left.state == self._state and self._key in left.read_before_edit for left in self._departures[hop.edge]):
            for part, after in self._after(memory, hop):
                if after.alike:
                    yield part, after._replace(alike=self._sets.without(ALL, after.alike), changed=True)

    def _after(self, memory: _Memory, hop: Hop) -> list[tuple[Hop, _Memory]]:
        self._graph.budget.spend(WATCHING_COST * (1 + len(self._departures[hop.edge])))
        if memory.changed and self._sets.variables_of(hop.edge.values) >> self._number & 1:
            memory = memory._replace(changed=False)  # An activity has overwritten the edit.
        parts = [(hop, memory)]
        for left in self._departures[hop.edge]:
            if is_within(self._level, level_of_choice(left.state)):  # No other can discard the watched choice.
                parts = [part for each in parts for part in self._leaving(left, *each)]
        return parts

    def _leaving(self, left: Departure, hop: Hop, memory: _Memory) -> Iterator[tuple[Hop, _Memory]]:
        sets, standing, guard = self._sets, memory.choices, hop.guard
        is_made_again = left.state in (self._undoing or standing)
        if not is_made_again:
            is_new = NONE if memory.alike or self._undoing else sets.any_of(each.within for each in left.choosers)
            if rest := sets.without(guard, is_new):
                yield hop if rest == guard else hop._replace(guard=rest), memory
            guard = sets.intersection(guard, is_new)
        if guard:
            place, level = (*standing, left.state).index(left.state), level_of_choice(left.state)
            outer = (each for each in standing[place:] if not is_within(level_of_choice(each), level))
            earlier = (*standing[:place], *outer)
            choices = () if self._undoing else (*earlier, left.state)
            for part, alike in self._answered(left, guard) if left.state == self._state else [(guard, NONE)]:
                yield hop._replace(guard=part), _Memory(choices, alike)

    def _answered(self, left: Departure, guard: int) -> list[tuple[int, int]]:
        """Parts of the guard, each with the data that one of the field's conditions answers as it does that part.

        Those that read only this field go as one, since they can be hundreds and have few answers between them.
        """
        if (left, guard) not in self._ways:
            sets, ways, joint = self._sets, [], [(guard, ALL)]
            for keys, answers, within in left.choosers:
                if keys == {self._key} and within == ALL and sets.variables_of(answers[0]) <= 1 << self._number:
                    split = ((sets.intersection(part, each), alike, each) for part, alike in joint for each in answers)
                    joint = [(part, sets.intersection(alike, each)) for part, alike, each in split if part]
                elif self._key in keys:
                    ways += [(sets.all_of([guard, within, each]), each) for each in answers]
            self._ways[left, guard] = [(part, NONE if alike == ALL else alike) for part, alike in joint + ways if part]
        return self._ways[left, guard]

    def _goal(self, node: Node, memory: _Memory) -> int:
        return self._sets.without(ALL, memory.alike) if memory.changed and node.status == "complete" else NONE

    def bears_out(self, legs: list[Leg]) -> bool:
        memories = {_Memory()}
        for leg in legs:
            before = (each._replace(changed=True) if each.alike and leg.hop.forced else each for each in memories)
            parts = [part for memory in before for part in self._after(memory, Hop.freely(leg.hop.edge))]
            if leg.hop.forced:
                at_once = (self._changed_by_the_vote(each, Hop.freely(leg.hop.edge)) for each in memories)
                parts = [*parts, *chain.from_iterable(at_once)]
            memories = {memory for hop, memory in parts if self._sets.contains(hop.guard, leg.edited)}
        last = legs[-1]
        return any(self._sets.contains(self._goal(last.hop.edge.target, each), last.after) for each in memories)


class StaleChoices:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.graph: Graph = evidence.graph
        edges = self.graph.edges()
        typed = {key for edge in edges for key in edge.move.editable if not edge.refusal}
        editable = set(self.graph.survey.ties.changed_with(typed))
        departures = Departures(self.graph)
        self.departures = {edge: tuple(departures.on(edge)) for edge in edges} if editable else {}
        self._left = {edge: [left.state for left in each] for edge, each in self.departures.items()}
        # For each field that can be edited, the states in which it chooses a route, and the edges that do so.
        self.choosers: dict[str, dict[str, list[Edge]]] = {}
        for edge, each in self.departures.items():
            for left in each:
                for key in sorted(editable.intersection(key for chooser in left.choosers for key in chooser.keys)):
                    self.choosers.setdefault(key, {}).setdefault(left.state, []).append(edge)

    def runs(self, key: str, state: str) -> Iterator[Shown]:
        """One for each state in which the field can be changed without its choice in `state` being made again."""
        makers = self.choosers[key][state]
        undoing = frozenset.intersection(
            *(self._always_chosen_before[edge.source.request.state] for edge in makers)
        ) | {state}
        places = self._conceivable_places(makers, key, undoing)
        guess, exact = _Watch(self, key, state, places, undoing), _Watch(self, key, state, places, None)
        remakers = [
            each.key for each in self.graph.process.states.values() if is_within(level_of_choice(state), each.track)
        ]
        # Remembering every choice is costly, so it waits until the guesses turn out wrong.
        while places and guess.may_follow(makers) and (first := next(guesses := guess.runs(), None)):
            borne_out = filter(exact.bears_out, chain([first], islice(guesses, MAX_RUNS_TRIED)))
            played = filter(None, map(self._evidence.played, borne_out))
            shown = next((each for each in played if each.also_left.isdisjoint(remakers)), None)
            shown = shown or self._evidence.show(exact.runs(), unless_left=remakers)
            if shown is None:
                return
            places.remove(self.edited_in(shown.legs, key))
            yield shown

    def edited_in(self, legs: list[Leg], key: str) -> str:
        return self.editing_state([leg.hop.edge for leg in legs if leg.hop.forced][-1], key)

    def editing_state(self, edge: Edge, key: str) -> str:
        """The one that lets this move change the field."""
        beside = self.graph.process.states.get(edge.move.beside)
        return beside.key if beside and key in self.graph.survey.ties.changed_with(beside.edit) else edge.state

    @cached_property
    def _always_chosen_before(self) -> dict[str, frozenset[str]]:
        """For each state of the top level, the choices of that level that every way to it has made."""
        leaving: dict[str, set[tuple[str, frozenset[str]]]] = {}
        for edge, each in self.departures.items():
            choices = frozenset(left.state for left in each if any(c.within == ALL for c in left.choosers))
            choices &= {edge.source.request.state}
            leaving.setdefault(edge.source.request.state, set()).add((edge.target.request.state, choices))
        made, todo = {"": frozenset[str]()}, [""]
        while todo:
            state = todo.pop()
            for following, choices in leaving.get(state, ()):
                self.graph.budget.spend()
                arriving = made[state] | choices
                if following not in made or not made[following] <= arriving:
                    made[following] = made.get(following, arriving) & arriving
                    todo.append(following)
        return made

    def _conceivable_places(self, makers: list[Edge], key: str, undoing: frozenset[str]) -> set[str]:
        """Where the arrows alone allow such an edit, which spares most processes the search with data."""

        def kept(node: Node) -> list[Edge]:
            self.graph.budget.spend(len(node.out))
            return [edge for edge in node.out if not edge.refusal and undoing.isdisjoint(self._left[edge])]

        def beyond(edges: list[Edge]) -> Iterable[Node]:
            return reached_from((edge.target for edge in edges), lambda node: (edge.target for edge in kept(node)))

        variable = self.graph.variables.numbers([key])
        edits = [edge for node in beyond(makers) for edge in kept(node) if edge.editable & variable]
        with_the_vote = (edge for edge in makers if any(key in left.read_before_edit for left in self.departures[edge]))
        edits += (edge for edge in with_the_vote if edge.editable & variable and not edge.refusal)
        completes = any(node.status == "complete" for node in beyond(edits))
        return {self.editing_state(edge, key) for edge in edits} if completes else set()
