"""Where in all the runs of a process a fault could show. One that could show nowhere is harmless.

Whatever is in doubt counts as a place where it could.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from engine.definition.compiled import Activity, Outcome, Process, State, Track
from engine.definition.paths import track_of
from engine.definition.spec.places import part_at
from engine.definition.spec.process import RuleSpec
from engine.definition.targets import read_target
from engine.run.history.events import Entered, Stayed, Taken
from engine.scenarios.explore.budget import Budget, OutOfBudget
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop, Region
from engine.scenarios.explore.searching.search import explore
from engine.scenarios.explore.sets import ALL, NONE
from engine.scenarios.explore.showing.paths import Leg, accepted, runs_into, runs_through, runs_until
from engine.scenarios.explore.telling_apart.survey import Survey
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.idle_fields import is_idle
from engine.scenarios.faults.reach.anywhere import outcomes_at
from engine.scenarios.faults.routing import RoutingDifferences
from engine.scenarios.faults.stays import Stay, Stays

# Requests at some nodes, or moves that they make.
Suspect = Region | list[Hop]
_ROUTING = ("when", "next", "after", "child_disabled")
# A condition about the manager is unknown for a requester who has none, whom the search leaves out unless asked.
_WITH_NO_MANAGER = ({"manager": {"empty": ("true",)}},)
_MAX_SUSPECTS, _RUNS_EACH = 12, 2


def rules_to_tell_apart(process: Process, faults: Iterable[Fault]) -> tuple[RuleSpec, ...]:
    """The search sorts values by the conditions that it sees, so it is shown the faulty ones as those of rules."""
    anywhere, whens = next(iter(process.starts), None), list[Any]()
    for fault in (each for each in faults if each.place.kind in ("outcome", "track")):
        whens += (({key: {"eq": (value,)}},) for key, value in fault.telling if not process.fields[key].holds_several)
        if fault.setting == "child_disabled" and not fault.value:
            part = part_at(process.spec, fault.place)
            whens += (each.when for each in (part, *getattr(part, "next", ())) if each.when)
    whens += [_WITH_NO_MANAGER] if any(each.kept_in == "manager" for each in Survey(process).tested) else []
    distinct = {repr(when): when for when in whens}.values()
    return tuple(RuleSpec.model_construct(never=anywhere, when=when) for when in distinct if anywhere)


def search(process: Process, budget: Budget, rules: tuple[RuleSpec, ...] = ()) -> Graph | None:
    spec = process.spec.model_copy(update={"rules": rules})
    return explore(replace(process, spec=spec), budget, every_reminder=True)


class Suspects:
    def __init__(self, graph: Graph) -> None:
        self.graph, self._process = graph, graph.process
        self._taking: dict[tuple[str, str], list[Edge]] = {}
        self._entering: dict[str, list[Edge]] = {}
        for edge in graph.edges():
            for mark in filter(self._process.states.__contains__, edge.marks):
                self._entering.setdefault(mark, []).append(edge)
            for event in edge.events:
                if isinstance(event, Taken | Stayed):
                    state = event.state if isinstance(event, Taken) else edge.state
                    self._taking.setdefault((state, event.outcome), []).append(edge)
        self._stays = Stays(graph)
        self._routing = RoutingDifferences(graph, self._stays)
        # The search does not keep the moves of a circle, which a fault may break.
        self._is_whole = not (graph.cut_short or graph.blind_spots or any(e.circles_from for e in graph.edges()))

    def is_harmless(self, fault: Fault, faulty: Process) -> bool:
        if fault.place.kind == "field" and not self._process.tracks:
            return is_idle(self._process, faulty, fault)
        with suppress(OutOfBudget):
            return self._is_whole and not any(self._of(fault, faulty))
        return False

    def runs(self, fault: Fault, faulty: Process) -> Iterator[list[Leg]]:
        """Some that come to where it could show."""
        for suspect in islice(filter(None, self._of(fault, faulty)), _MAX_SUSPECTS):
            if isinstance(suspect, dict):
                for state in self._deciders_dropped(fault):
                    yield from islice(_runs_after(self.graph, state, suspect), 1)
            if suspect != self._anywhere:
                find: Callable[..., Iterator[list[Leg]]] = runs_into if isinstance(suspect, dict) else runs_through
                yield from islice(find(self.graph, suspect), _RUNS_EACH)

    def _deciders_dropped(self, fault: Fault) -> list[str]:
        """The states whose deciders a list of people no longer names."""
        if fault.setting not in ("by", "also_by", "not_by"):
            return []
        was = getattr(part_at(self._process.spec, fault.place), fault.setting)
        dropped = (read_target(text).respelled(self._process) for text in was if text not in fault.value)
        return [target.state for target in dropped if target.state]

    @property
    def _anywhere(self) -> Region:
        return {self.graph.origin: self.graph.origin.reached}

    def _of(self, fault: Fault, faulty: Process) -> Iterator[Suspect]:
        place = fault.place
        if place.kind == "track":
            yield from self._starting(self._process.tracks[place.key], faulty.tracks[place.key])
        elif place.kind == "activity":
            activity = self._process.activities[place.key]
            yield from self._running(activity) if not self._has_nobody_to_remove(activity) else ()
        elif place.kind == "state" and fault.setting not in ("by", "edit"):
            yield from self._in_state(self._process.states[place.key], fault)
        elif place.kind in ("state", "outcome", "action"):
            for state, key in outcomes_at(self._process, place):
                yield from self._in_outcome(state, key, fault, faulty.states[state.key])
        elif not (place.kind == "field" and is_idle(self._process, faulty, fault)):
            yield self._anywhere
        yield from self._stays.stuck_otherwise(faulty) if self._process.tracks else ()

    def _in_state(self, state: State, fault: Fault) -> Iterator[Suspect]:
        takes_time = not state.due_date and all(each.after and each.after.amount for each in state.reminders)
        is_kind_of_endings = fault.setting == "kind" and state.status_on_arrival == "open"
        if is_kind_of_endings:
            yield from _one_by_one(edge for key in state.outcomes for edge in self._taking.get((state.key, key), ()))
        elif fault.setting in ("due_in", "reminders") and takes_time:
            resting = (stay for stay in self._stays.of(state) if stay.is_resting)
            yield from (
                {stay.node: stay.data} for stay in resting if stay.request.status == "open" or state.once_closed
            )
        else:
            yield from _one_by_one(self._entering.get(state.key, ()))

    def _in_outcome(self, state: State, key: str, fault: Fault, faulty: State) -> Iterator[Suspect]:
        old, stays = state.while_open.get(key), self._stays.of(state)
        if fault.setting in ("then", "ends") or (fault.setting == "child_disabled" and fault.value):
            yield from _one_by_one(self._taking.get((state.key, key), ()))
        if fault.setting in ("then", "ends"):
            return
        if fault.setting in _ROUTING:
            yield from (each for stay in stays for each in self._routing.at(stay, state, faulty, key))
        elif old and fault.setting == "require":
            yield from (each for stay in stays for each in self._lacking(stay, old, faulty.while_open[key]))
        elif old and self._bears_on(fault, old, faulty.while_open[key]):
            yield from ({stay.node: data} for stay in stays if (data := self._routing.offering(stay, old)))

    def _bears_on(self, fault: Fault, old: Outcome, new: Outcome) -> bool:
        """A state's people are for the outcomes that name none, and its fields for those who are awaited."""
        if fault.place.kind != "state":
            return True
        if fault.setting == "by":
            return [each.by for each in old.actions] != [each.by for each in new.actions]
        # A change that is not allowed can yet alter who may decide, and so how it is refused.
        return old.awaited or any(target.fields_read for target in self.graph.survey.targets)

    def _starting(self, old: Track, new: Track) -> Iterator[Suspect]:
        """Where one of them is skipped, and the other is not."""
        sets = self.graph.variables.sets
        for node in (node for node in self.graph.nodes if node.starts == old.key):
            answers = self.graph.answers(node.request.requester, track_of(old.holder))
            ours = ALL if old.disabled else answers.to(old.when)[False]
            # The search has not looked into one that is disabled.
            theirs = ALL if new.disabled else NONE if old.disabled else answers.to(new.when)[False]
            for differing in (sets.without(ours, theirs), sets.without(theirs, ours)):
                if data := sets.intersection(node.reached, differing):
                    yield {node: data}

    def _lacking(self, stay: Stay, old: Outcome, new: Outcome) -> Iterator[Suspect]:
        variables, offering = self.graph.variables, self._routing.offering(stay, old)
        if offering and (old.needs_note, old.needs_qualifier) != (new.needs_note, new.needs_qualifier):
            yield {stay.node: offering}
        for key in set(old.needs_fields).difference(new.needs_fields):
            blank, edited = variables.blank(key), self._routing.edited(stay, old, offering)
            if known := self._routing.known(stay, old, variables.sets.intersection(offering, blank)):
                yield {stay.node: known}
            elif self._routing.known(stay, old, variables.sets.intersection(edited, blank)):
                yield {stay.node: offering}

    def _has_nobody_to_remove(self, activity: Activity) -> bool:
        adding = (each for each in self._process.activities.values() if each.type == "add_stakeholders")
        return activity.type == "remove_stakeholders" and not any(any(self._running(each)) for each in adding)

    def _running(self, wanted: Activity) -> Iterator[Suspect]:
        for key, edges in self._entering.items():
            state = self._process.states[key]
            if wanted in state.on_enter or any(wanted in reminder.run for reminder in state.reminders):
                yield list(map(Hop.freely, edges))
        for (key, name), edges in self._taking.items():
            outcome = self._process.states[key].while_open[name]
            paths = {option.path for option in outcome.options if wanted in option.then}
            if wanted in outcome.then or paths:
                yield [Hop.freely(edge) for edge in edges if wanted in outcome.then or _enters_by(edge, paths)]


def _enters_by(edge: Edge, paths: set[str]) -> bool:
    return any(isinstance(event, Entered) and event.option in paths for event in edge.events)


def _runs_after(graph: Graph, state: str, region: Region) -> Iterator[list[Leg]]:
    """Into a region, once people have decided in a state."""

    def watcher(has_decided: bool, edge: Edge) -> Iterable[tuple[Hop, Hashable]]:
        return accepted(has_decided or bool(edge.voters and edge.moves_on and edge.state == state), edge)

    return runs_until(graph, watcher, False, lambda node, has_decided: region.get(node, NONE) if has_decided else NONE)


def _one_by_one(edges: Iterable[Edge]) -> Iterator[Suspect]:
    return ([Hop.freely(edge)] for edge in edges)
