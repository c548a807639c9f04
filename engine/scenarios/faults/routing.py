"""The requests in a state that an outcome would treat otherwise with a fault. The step's own routing is asked."""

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
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Hop, Region
from engine.scenarios.explore.searching.recording import Forgotten
from engine.scenarios.explore.sets import NONE
from engine.scenarios.faults.stays import Stay, Stays

_Question = Callable[[Situation, Outcome | None], Hashable]


class RoutingDifferences:
    def __init__(self, graph: Graph, stays: Stays) -> None:
        self._graph, self._sets, self._stays = graph, graph.variables.sets, stays

    def offering(self, stay: Stay, outcome: Outcome) -> int:
        state = self._graph.process.states[stay.request.state]
        if not stay.is_resting or not outcome.actions or not stay.live(state, outcome.key):
            return NONE
        answers = self._graph.answers(stay.request.requester, state.track)
        return self._sets.intersection(stay.data, answers.to(outcome.when)[True])

    def edited(self, stay: Stay, outcome: Outcome, data: int) -> int:
        """What a decision's own changes can make of it."""
        variables = self._graph.variables
        return variables.edited(data, variables.editable(self._graph.survey.typed & self._editable(stay, outcome)))

    def known(self, stay: Stay, outcome: Outcome, data: int) -> int:
        """All but those that are refused for a missing value anyway, which one of its options tests."""
        answers = self._graph.answers(stay.request.requester, stay.request.track)
        return self._sets.without(data, answers.any_unknown(outcome.options)) if data else NONE

    def _editable(self, stay: Stay, outcome: Outcome) -> frozenset[str]:
        state = self._graph.process.states[stay.request.state]
        return outcome.edit.union(state.edit, *(each.edit for each in self._graph.survey.tracks.beside(state)))

    def at(self, stay: Stay, state: State, faulty: State, key: str) -> Iterator[Region | list[Hop]]:
        node, old, new = stay.node, stay.live(state, key), stay.live(faulty, key)
        if state.status_on_arrival != faulty.status_on_arrival or _is_unforeseen(state, faulty, key):
            yield {node: stay.data}
            return
        differing = partial(self._differing, stay, old, new)
        if stay.is_resting:
            yield from ({node: data} for data in differing(stay.data, _for_people))
            offering = self.offering(stay, old) if old else NONE
            if old and (edited := self.edited(stay, old, offering)) != offering:
                yield from (self._hops(stay, data) for data in differing(edited, _once_edited))
        if not old or old.after is None:
            return
        is_awaited = any(each.awaited for each in state.while_open.values())
        ask = partial(_for_the_clock, is_awaited) if stay.is_resting else partial(_unless_beaten, key)
        if new and new.after != old.after:
            differing = partial(self._differing, stay, old, None)
        if _may_fall_due(stay, state, old) or (new and _is_sooner(stay, old, new)):
            yield from ({node: data} for data in differing(self._stays.looked_at(stay), ask))
        for other in state.while_open.values() if key in stay.request.visit.deadlines else ():
            if other.awaited and self._editable(stay, other):
                edited = self.edited(stay, other, self.offering(stay, other))
                yield from (self._hops(stay, data) for data in differing(edited, _ahead_of_a_decision))

    def _differing(
        self, stay: Stay, old: Outcome | None, new: Outcome | None, data: int, ask: _Question
    ) -> Iterator[int]:
        def differs(situation: Situation) -> bool:
            with suppress(Forgotten):  # The node also has each state that `previous` can mean.
                return ask(situation, old) != ask(situation, new)
            return False

        return (part for part, is_so in self._stays.cases(stay, data, differs) if is_so)

    def _hops(self, stay: Stay, edited: int) -> Region | list[Hop]:
        """The moves by which data is edited into this."""
        hops = (Hop.freely(edge) for edge in stay.edges if edge.editable)
        narrowed = (hop._replace(guard=self._sets.intersection(hop.guard, edited)) for hop in hops)
        return [hop for hop in narrowed if hop.guard] or {stay.node: stay.data}


def _is_unforeseen(state: State, faulty: State, key: str) -> bool:
    """Whether an outcome comes to life that needs something of which the search has kept no track."""
    if key in state.while_open or not (new := faulty.while_open.get(key)):
        return False
    # The search was shown the conditions of one that is disabled, unless they have a fault.
    was_disabled = key in state.outcomes and state.outcomes[key].disabled
    is_unread = any(test.fault or not was_disabled for when in new.conditions for each in when for test in each)
    return bool(new.after or new.ends or new.may_pass or is_unread or state.uses_previous != faulty.uses_previous)


def _may_fall_due(stay: Stay, state: State, timed: Outcome) -> bool:
    """Where nobody is waited for, a later timer too says whether the request is stuck."""
    if timed.key in stay.request.visit.deadlines or not stay.is_resting:
        return timed.key in stay.request.visit.deadlines
    ahead = stay.timetable.ahead[0] if stay.timetable and stay.timetable.ahead else ()
    is_awaited = any(each.awaited and not each.when for each in state.while_open.values())
    return timed.key in ahead or bool(state.due_date) or (not is_awaited and stay.request.status == "open")


def _is_sooner(stay: Stay, old: Outcome, new: Outcome) -> bool:
    spans = isinstance(old.after, Duration) and isinstance(new.after, Duration)
    return spans and stay.is_resting and new.after < old.after  # type: ignore[operator]


def _route(route: Route | None) -> Hashable:
    return route and (route.state, route.option.path, tuple(each.key for each in route.option.then))


def _ways(situation: Situation, outcome: Outcome) -> Hashable:
    usable, unknown = routes(situation, outcome, situation.request.data)
    return bool(unknown), tuple((_route(route), frozenset(route.paths)) for route in usable)


def _for_people(situation: Situation, outcome: Outcome | None) -> Hashable:
    return _ways(situation, outcome) if outcome and is_offered(situation, outcome) else None


def _once_edited(situation: Situation, outcome: Outcome | None) -> Hashable:
    return outcome and (has_answer(situation, outcome.when, situation.request.data, True), _ways(situation, outcome))


def _for_the_clock(is_awaited: bool, situation: Situation, outcome: Outcome | None) -> Hashable:
    """A timer that an unknown holds back stops only the decisions that are awaited."""
    possible, route = clock_could_take(situation, outcome) if outcome else (False, None)
    return possible, _route(route), is_awaited and _is_held_back(situation, outcome)


def _ahead_of_a_decision(situation: Situation, outcome: Outcome | None) -> Hashable:
    """Where the timer then leads is asked of the request that the changes leave."""
    return bool(outcome and clock_could_take(situation, outcome)[0]), _is_held_back(situation, outcome)


def _is_held_back(situation: Situation, outcome: Outcome | None) -> bool:
    return bool(outcome and unknown_holding_back(situation, outcome, situation.request.data))


def _unless_beaten(key: str, situation: Situation, outcome: Outcome | None) -> Hashable:
    """A request that stays after all is asked about again at rest."""
    for earlier in overdue_outcomes(situation):
        if earlier.key == key:
            break
        if clock_could_take(situation, earlier)[0]:
            return None
    possible, route = clock_could_take(situation, outcome) if outcome else (False, None)
    return possible, _route(route)
