"""Writing tests that cover what the saved ones leave, and that notice the faults which they miss."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.fields import ANY_TEXT
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.process import ProcessSpec, RuleSpec
from engine.definition.spec.scenario import REQUESTER, Step, TestPerson
from engine.definition.targets import Anyone
from engine.progress import Progress, Stopped
from engine.scenarios.covering.marks import Item, items
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget, OutOfBudget
from engine.scenarios.explore.graph import Graph
from engine.scenarios.faults.fault import Fault, Faulty
from engine.scenarios.faults.harmless import Suspects, rules_to_tell_apart, search
from engine.scenarios.faults.idle_fields import is_idle
from engine.scenarios.faults.judging import is_noticed
from engine.scenarios.faults.planting import planted
from engine.scenarios.faults.report import Missed, Pace
from engine.scenarios.playing.cast import Cast, cast_of, made_up_people, names_for
from engine.scenarios.writing.growing import Growing, marks_at
from engine.scenarios.writing.revealing import Revealer
from engine.scenarios.writing.seating import seated
from engine.scenarios.writing.tours import Tours


class Generated(NamedTuple):
    """`complete` is false if some of what is `left` may be reachable after all. No test was found for the `missed`."""

    scenarios: dict[str, tuple[Step, ...]]
    people: dict[str, TestPerson]
    left: list[Item]
    complete: bool = True
    missed: list[Missed] = []
    was_stopped: bool = False

    def added_to(self, spec: ProcessSpec) -> ProcessSpec:
        people, scenarios = KeyMap({**spec.test_people, **self.people}), {**spec.scenarios, **self.scenarios}
        return spec.model_copy(update={"test_people": people, "scenarios": scenarios})


def generate(
    process: Process, budget: int = DEFAULT_BUDGET, progress: Progress | None = None, *, only: str | None = None
) -> Generated:
    """With `only`, for the fault of that id and nothing else. Once stopped, it gives what it has written so far.

    Seats are filled as in a dry run. If that would upset a saved test, people join where they are needed.
    """
    newcomers = seated(process, made_up_people(process)) or {}
    generated = _Writer(_with_people(process, newcomers), budget, Pace(progress), only).write()
    return generated._replace(people={**newcomers, **generated.people} if generated.scenarios else {})


def _with_people(process: Process, people: Cast) -> Process:
    return replace(process, spec=Generated({}, dict(people), []).added_to(process.spec))


class _Writer:
    def __init__(self, process: Process, budget: int, pace: Pace, only: str | None) -> None:
        self._process, self._budget, self._pace = process, budget, pace
        self._growing, self._faulty = Growing(process), Faulty(process)
        self._faults = [fault for fault in planted(process) if only in (None, fault.id)]
        self._only, self._missed, self._rules = only, list[Missed](), tuple[RuleSpec, ...]()

    @cached_property
    def _graph(self) -> Graph | None:
        """It tells apart the values at each bound, so that the tests which cover a route try those."""
        process = self._process
        bounds = (f for f in self._faults if any(process.fields.get(k, ANY_TEXT).is_ordered for k, _ in f.telling))
        self._rules = rules_to_tell_apart(process, bounds)
        return self._search(self._rules)

    def _search(self, rules: tuple[RuleSpec, ...]) -> Graph | None:
        """Among the people who are there by now, since they may all have to vote."""
        staffed = _with_people(self._process, self._growing.people)
        return search(staffed, Budget(self._budget, self._pace.pulse), rules)

    def write(self) -> Generated:
        process, growing, only, faults, was_stopped = self._process, self._growing, self._only, self._faults, True
        wanted = set() if only else {item.key for item in items(process, self._covered())}
        self._pace.total = len(wanted) + len(faults)
        with suppress(Stopped):
            for people in _bystanders(process):
                growing.add_people(people)
            self._cover(wanted)
            self._reveal(faults)
            was_stopped = False
        left = [] if only else items(process, self._covered())
        is_complete = not left or (not was_stopped and self._is_out_of_reach(left))
        return Generated(growing.tests(), growing.people, left, is_complete, self._missed, was_stopped)

    def _covered(self) -> set[str]:
        return {mark for spot in self._growing.suite.spots for mark in marks_at(spot)}

    def _is_out_of_reach(self, left: list[Item]) -> bool:
        graph = self._graph
        if graph is None or graph.cut_short or graph.blind_spots:
            return False
        return {mark for edge in graph.edges() for mark in edge.marks}.isdisjoint(item.key for item in left)

    def _cover(self, wanted: set[str]) -> None:
        """The usual ways first, and then the turns."""
        tours = Tours(self._growing, wanted, self._pace.advance)
        tours.begin()
        for turning in (False, True):
            tours.sweep(turning=turning)
            if tours.has_need_of_a_search(turning=turning) and (graph := self._graph):
                graph.budget.allow(self._budget)
                with suppress(OutOfBudget):
                    tours.search(graph, turning=turning)

    def _reveal(self, faults: list[Fault]) -> None:
        """The search is made only if some fault takes more than a closer look."""
        left = []
        for fault in faults:
            faulty = self._faulty(fault)
            if is_noticed(self._growing.suite, fault, faulty) or Revealer(self._growing, fault, faulty).by_a_look():
                self._pace.advance()
            else:
                left.append(fault)
                self._pace.pulse()
        suspects = cache(partial(self._suspects, left))
        for fault in left:
            if not self._is_shown_or_harmless(fault, suspects):
                self._missed.append(Missed(fault.id, fault.place, self._faulty.words(fault)))
            self._pace.advance()

    def _suspects(self, faults: list[Fault]) -> Suspects | None:
        rules, graph = rules_to_tell_apart(self._process, faults), self._graph
        if any(rule not in self._rules for rule in rules):
            graph = self._search(rules)
        if graph:
            graph.budget.allow(self._budget)
        return Suspects(graph) if graph else None

    def _is_shown_or_harmless(self, fault: Fault, suspects: Callable[[], Suspects | None]) -> bool:
        faulty = self._faulty(fault)
        if is_noticed(self._growing.suite, fault, faulty):
            return True
        revealer = Revealer(self._growing, fault, faulty)
        if fault.place.kind == "process" or (fault.place.kind == "field" and not is_idle(self._process, faulty, fault)):
            return revealer.from_the_tests()
        if fault.telling and revealer.by_other_values():
            return True
        if (found := suspects()) and found.is_harmless(fault, faulty):
            return True
        return revealer.from_the_tests() or bool(found and revealer.from_the_search(found))


def _bystanders(process: Process) -> Iterator[dict[str, TestPerson]]:
    """People with no part to play, who must be refused everything: a colleague, and the requester's manager."""
    cast = cast_of(process)
    taken, managers = set(map(fold, cast)), {fold(person.manager or "") for person in cast.values()}
    if all(name == REQUESTER or person.plain() or fold(name) in managers for name, person in cast.items()):
        yield {next(names_for(Anyone().role, taken)): TestPerson()}
    if cast[REQUESTER].manager is None:
        manager = next(names_for("manager", taken))
        yield {REQUESTER: cast[REQUESTER].model_copy(update={"manager": manager}), manager: TestPerson()}
