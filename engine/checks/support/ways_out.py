"""Ways out that are open to a real request, and not only in the search.

The search lets an edit give a computed field any class, and lets anyone edit a restricted field. That only adds runs,
which hides no broken rule. But it would hide a request that is stuck.
"""

from collections.abc import Callable
from dataclasses import replace

from engine.checks.support.sight import deciders_of, editors_in, surely_sees
from engine.definition.form.ties import bounds_of, operands_of, with_all
from engine.run.form.filling import Filling
from engine.scenarios.explore.forms.real_data import typed_for, valuation_of
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop, Node, Region
from engine.scenarios.explore.sets import NONE


class WaysOut:
    def __init__(self, graph: Graph, counts: Callable[[Edge], bool]) -> None:
        self._graph, self._counts = graph, counts
        self._variables, self._sets = graph.variables, graph.variables.sets
        self._inexact = graph.variables.numbers(graph.survey.ties.inexact)
        self._seen: dict[Edge, frozenset[str]] = {}
        self._tried: set[tuple[Node, int, int]] = set()

    def surely_leading_to(self, safe: Region) -> Region:
        graph, sets = self._graph, self._sets
        while True:
            safe = graph.spread(safe, self._is_up_to_them, back=True, hop_of=self._without_inexact_edits)
            rest = graph.outside({node: node.reached for node in graph.nodes}, safe)
            more = {node: found for node, data in rest.items() if (found := self._by_an_edit(node, data, safe))}
            if not more:
                return safe
            safe |= {node: sets.union(safe.get(node, NONE), data) for node, data in more.items()}

    def _is_up_to_them(self, edge: Edge) -> bool:
        return self._counts(edge) and not edge.alternatives

    def _typed(self, edge: Edge) -> frozenset[str]:
        """The fields that someone who may make the move surely sees."""
        if edge not in self._seen:
            survey, move = self._graph.survey, edge.move
            state = survey.process.states[edge.state]
            people = list(deciders_of(move.outcome) if move.outcome else editors_in(state))
            seen = (frozenset(key for key in move.editable if surely_sees(survey, who, key)) for who in people)
            self._seen[edge] = max(seen, key=len, default=frozenset())
        return self._seen[edge]

    def _without_inexact_edits(self, edge: Edge) -> Hop:
        editable = self._variables.editable
        keys = [key for key in self._typed(edge) if not editable([key]) & self._inexact] if edge.editable else []
        return Hop.freely(edge)._replace(editable=editable(keys) if keys else 0)

    def _by_an_edit(self, node: Node, data: int, safe: Region) -> int:
        """Those that an edit gets out whatever it makes of the inexact fields, or by values that have been found."""
        sets, variables, found = self._sets, self._variables, NONE
        ways: dict[tuple[frozenset[str], int], int] = {}
        for edge in node.out:
            if (edge.editable & self._inexact or edge.alternatives) and not edge.refusal and self._counts(edge):
                way, results = (self._typed(edge), edge.before), edge.alternatives or (edge,)
                good = sets.all_of(self._graph.as_edited(Hop.freely(e), safe.get(e.target, NONE)) for e in results)
                ways[way] = sets.union(ways.get(way, NONE), good)
        for (keys, before), good in ways.items():
            editable, here = variables.editable(keys), sets.intersection(data, before)
            possible, loose = variables.edited(here, editable), editable & self._inexact
            good = sets.intersection(good, possible)
            sure = sets.without(good, variables.relation.redrawn(sets.without(possible, good), loose))
            if good and loose and not sure:
                sure = sets.intersection(good, self._real_classes(node, keys, loose, good))
            found = sets.union(found, sets.intersection(here, variables.edited(sure, editable, back=True)))
        return found

    def _real_classes(self, node: Node, keys: frozenset[str], loose: int, good: int) -> int:
        """If the edit gives anew all that the inexact fields rest on, what works for one request works for all."""
        graph, variables, sets, fields = self._graph, self._variables, self._sets, self._graph.process.fields
        changing = (key for key in graph.survey.ties.inexact if loose & variables.numbers([key]))
        resting_on = with_all(fields, changing, lambda field: operands_of(field) | bounds_of(field))
        if not all(key in keys or fields[key].computed for key in resting_on) or (node, loose, good) in self._tried:
            return NONE
        self._tried.add((node, loose, good))
        situation = graph.situation(node, sets.pick(good))
        others = {key: value for key, value in situation.request.data.items() if key not in resting_on}
        situation = situation.with_request(replace(situation.request, data=others))
        typed = typed_for(graph, situation, keys, sets.ignoring(good, ~variables.tied), {})
        return NONE if typed is None else sets.only(valuation_of(graph, Filling(situation, typed, keys).data), loose)
