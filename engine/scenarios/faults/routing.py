"""The requests at a node that an outcome would treat otherwise with a fault. The step's own routing is asked."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial

from engine.definition.compiled import Outcome, State
from engine.definition.time.durations import Duration
from engine.run.moving.conditions import has_answer
from engine.run.moving.routing import (
    Route,
    clock_could_take,
    is_offered,
    overdue_outcomes,
    routes,
    unknown_holding_back,
)
from engine.run.situation import Situation
from engine.scenarios.covering.parts import conditions_of
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop, Node, Region
from engine.scenarios.explore.searching.recording import Forgotten
from engine.scenarios.explore.sets import NONE

_Question = Callable[[Situation, Outcome | None], Hashable]


class RoutingDifferences:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._sets = graph, graph.variables.sets

    def offering(self, node: Node, outcome: Outcome) -> int:
        state = self._graph.process.states[node.request.state]
        if node.phase != "resting" or not outcome.actions or not _live(node, state, outcome.key):
            return NONE
        return self._sets.intersection(node.reached, self._graph.answers(node.request.requester).to(outcome.when)[True])

    def edited(self, node: Node, outcome: Outcome, data: int) -> int:
        """What a decision's own changes can make of it."""
        variables, state = self._graph.variables, self._graph.process.states[node.request.state]
        return variables.edited(data, variables.editable(self._graph.survey.typed & (outcome.edit | state.edit)))

    def at(self, node: Node, state: State, faulty: State, key: str) -> Iterator[Region | list[Hop]]:
        old, new = _live(node, state, key), _live(node, faulty, key)
        if state.status_on_arrival != faulty.status_on_arrival or _is_unforeseen(state, faulty, key):
            yield {node: node.reached}
            return
        differing = partial(self._differing, node, old, new)
        if node.phase == "resting":
            yield from ({node: data} for data in differing(node.reached, _for_people))
            offering = self.offering(node, old) if old else NONE
            if old and (edited := self.edited(node, old, offering)) != offering:
                yield from (self._hops(node, data) for data in differing(edited, _once_edited))
        if not old or old.after is None:
            return
        ask = _for_the_clock if node.phase == "resting" else partial(_unless_beaten, key)
        if new and new.after != old.after:
            differing = partial(self._differing, node, old, None)
        if _may_fall_due(node, state, old) or (new and _is_sooner(node, old, new)):
            yield from ({node: data} for data in differing(node.reached, ask))
        for other in state.while_open.values() if key in node.request.visit.deadlines else ():
            if (edited := self.edited(node, other, self.offering(node, other))) and (other.edit or state.edit):
                yield from (self._hops(node, data) for data in differing(edited, ask))

    def _differing(
        self, node: Node, old: Outcome | None, new: Outcome | None, data: int, ask: _Question
    ) -> Iterator[int]:
        def differs(situation: Situation) -> bool:
            with suppress(Forgotten):  # The node also has each state that `previous` can mean.
                return ask(situation, old) != ask(situation, new)
            return False

        return (part for part, is_so in self._graph.cases(node, data, differs) if is_so)

    def _hops(self, node: Node, edited: int) -> Region | list[Hop]:
        """The moves by which data is edited into this."""
        hops = (narrowed(self._graph, edge, edited) for edge in node.out if edge.editable)
        return [hop for hop in hops if hop.guard] or {node: node.reached}


def narrowed(graph: Graph, edge: Edge, data: int) -> Hop:
    return Hop.freely(edge)._replace(guard=graph.variables.sets.intersection(edge.guard, data))


def _live(node: Node, state: State, key: str) -> Outcome | None:
    return (state.while_open if node.request.status == "open" else state.once_closed).get(key)


def _is_unforeseen(state: State, faulty: State, key: str) -> bool:
    """Whether an outcome comes to life that needs something of which the search has kept no track."""
    if key in state.while_open or not (new := faulty.while_open.get(key)):
        return False
    # The search was shown the conditions of one that is disabled, unless they have a fault.
    was_disabled = key in state.outcomes and state.outcomes[key].disabled
    is_unread = any(test.fault or not was_disabled for when in conditions_of(new) for each in when for test in each)
    return bool(new.after or new.ends or new.may_pass or is_unread or state.uses_previous != faulty.uses_previous)


def _may_fall_due(node: Node, state: State, timed: Outcome) -> bool:
    """Where nobody is waited for, a later timer too says whether the request is stuck."""
    if timed.key in node.request.visit.deadlines or node.phase != "resting":
        return timed.key in node.request.visit.deadlines
    ahead = node.timetable.ahead[0] if node.timetable and node.timetable.ahead else ()
    is_awaited = any(each.awaited and not each.when for each in state.while_open.values())
    return timed.key in ahead or bool(state.due_date) or (not is_awaited and node.status == "open")


def _is_sooner(node: Node, old: Outcome, new: Outcome) -> bool:
    spans = isinstance(old.after, Duration) and isinstance(new.after, Duration)
    return spans and node.phase == "resting" and new.after < old.after  # type: ignore[operator]


def _route(route: Route | None) -> Hashable:
    return route and (route.state, route.option.path, tuple(each.key for each in route.option.then))


def _ways(situation: Situation, outcome: Outcome) -> Hashable:
    usable, unknown = routes(situation, outcome, situation.request.data)
    return bool(unknown), tuple((_route(route), frozenset(route.paths)) for route in usable)


def _for_people(situation: Situation, outcome: Outcome | None) -> Hashable:
    return _ways(situation, outcome) if outcome and is_offered(situation, outcome) else None


def _once_edited(situation: Situation, outcome: Outcome | None) -> Hashable:
    return outcome and (has_answer(situation, outcome.when, situation.request.data, True), _ways(situation, outcome))


def _for_the_clock(situation: Situation, outcome: Outcome | None) -> Hashable:
    if outcome is None:
        return False, None, False
    possible, route = clock_could_take(situation, outcome)
    return possible, _route(route), bool(unknown_holding_back(situation, outcome, situation.request.data))


def _unless_beaten(key: str, situation: Situation, outcome: Outcome | None) -> Hashable:
    """A request that stays after all is asked about again at rest."""
    for earlier in overdue_outcomes(situation):
        if earlier.key == key:
            break
        if clock_could_take(situation, earlier)[0]:
            return None
    possible, route = clock_could_take(situation, outcome) if outcome else (False, None)
    return possible, _route(route)
