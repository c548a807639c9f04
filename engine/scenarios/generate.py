"""Writing scenarios that cover what the saved ones leave."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.scenario import Step, TestPerson
from engine.definition.wording import counted
from engine.scenarios.coverage import coverage, covered_by
from engine.scenarios.dry_run import DryRun
from engine.scenarios.expectations import OBSERVERS
from engine.scenarios.explore.budget import DEFAULT_BUDGET, OutOfBudget
from engine.scenarios.explore.graph import Edge, Graph, Hop
from engine.scenarios.explore.paths import Arrival, arrivals, run_to
from engine.scenarios.explore.script import Script, script_of
from engine.scenarios.explore.search import explore
from engine.scenarios.marks import Item
from engine.scenarios.runner import try_step

# A scenario that is this long takes no more detours.
READABLE_STEPS = 15
MAX_NAME_LENGTH = 160
_ENDINGS = {"complete": "completed", "denied": "denied", "cancelled": "cancelled"}


class Generated(NamedTuple):
    """`complete` is false if some of what is `left` may be reachable after all."""

    scenarios: dict[str, tuple[Step, ...]]
    people: dict[str, TestPerson]
    left: list[Item]
    complete: bool = True


def generate(process: Process, budget: int = DEFAULT_BUDGET) -> Generated:
    wanted = {item.key: item for item in coverage(process).uncovered}
    graph = explore(process, budget) if wanted else None
    if graph is None:
        return Generated({}, {}, list(wanted.values()), not wanted)
    reachable = {mark for edge in graph.edges() for mark in edge.marks}
    scripts: list[Script] = []
    with suppress(OutOfBudget):
        scripts.extend(_scripts(graph, reachable.intersection(wanted)))
        _share_one_cast(graph, scripts)
    # Only now is it known who is there, which is what the expectations depend on.
    people = _people(scripts)
    fresh, scenarios = DryRun(process, people), {}
    taken = set(map(fold, process.spec.scenarios))
    for script in scripts:
        run = fresh.fork()
        steps = _with_expectations(run, script)
        covered = covered_by(fresh.fork(), steps)
        if news := [wanted.pop(key) for key in list(wanted) if key in covered]:
            scenarios[_unused(_name(run, news), taken)] = steps
    complete = not wanted or (reachable.isdisjoint(wanted) and not graph.cut_short and not graph.blind_spots)
    return Generated(scenarios, people, list(wanted.values()), complete)


def _people(scripts: list[Script]) -> dict[str, TestPerson]:
    return {name: person for script in scripts for name, person in script.people.items()}


def _share_one_cast(graph: Graph, scripts: list[Script]) -> None:
    """Play again any script that the others' people upset, as they do a vote of all the admins."""
    people: dict[str, TestPerson] = {}
    while people != (people := people | _people(scripts)):
        for number, script in enumerate(scripts):
            own, shared = (covered_by(DryRun(graph.process, cast), script.steps) for cast in (script.people, people))
            if own != shared:
                scripts[number] = script_of(graph, script.legs, present=people) or script


def _scripts(graph: Graph, wanted: set[str]) -> Iterator[Script]:
    """Long tours first. What they fail to play is tried again by the shortest ways, one at a time."""
    for touring in (True, False):
        untried = set(wanted)
        while (arrival := _tour(graph, untried) if touring else _nearest_news(graph, untried, None)) is not None:
            untried.difference_update(arrival.memory.marks if arrival.memory else ())
            script = script_of(graph, run_to(graph, arrival))
            covered = covered_by(DryRun(graph.process, script.people), script.steps) if script else set()
            if script and not wanted.isdisjoint(covered):
                wanted -= covered
                untried -= covered
                yield script


def _tour(graph: Graph, untried: set[str]) -> Arrival | None:
    """From one new thing to the next, and then to an end if there is one."""
    arrival = None
    while following := _nearest_news(graph, untried, arrival):
        arrival = following
        untried.difference_update(arrival.memory.marks)
        if arrival.steps >= READABLE_STEPS and arrival.node.request.status != "open":
            break
    if arrival is None:
        return None
    return next((end for end in arrivals(graph, _without_news, since=arrival) if _is_closed(end)), arrival)


def _is_closed(arrival: Arrival) -> bool:
    return arrival.node.request.status != "open"


def _without_news(_: Hashable, edge: Edge) -> Iterable[tuple[Hop, Hashable]]:
    return () if edge.refusal or edge.circles else ((Hop.freely(edge), None),)


def _nearest_news(graph: Graph, untried: set[str], since: Arrival | None) -> Arrival | None:
    """An arrival that remembers the edge that covered something. One that closes the request is the last resort."""

    def watcher(news: Edge | None, edge: Edge) -> Iterable[tuple[Hop, Hashable]]:
        if news or edge.refusal or edge.circles:
            return ()
        return ((Hop.freely(edge), None if untried.isdisjoint(edge.marks) else edge),)

    closing = None
    is_long = since is not None and since.steps >= READABLE_STEPS
    for arrival in arrivals(graph, watcher, since=since) if untried else ():
        if since and is_long and arrival.steps > since.steps + 1 and (closing or not arrival.memory):
            break
        if closing and arrival.steps > closing.steps + 2:
            break
        if arrival.memory and not _is_closed(arrival):
            return arrival
        closing = closing or (arrival if arrival.memory else None)
    return closing


def _with_expectations(run: DryRun, script: Script) -> tuple[Step, ...]:
    """After each move, where the request is, whom it waits for and what ran. A step that fails ends the scenario."""
    steps: list[Step] = []
    for move in (script.prelude, *script.moves):
        for scripted in move:
            if try_step(run, scripted, len(steps)):
                return tuple(steps)
            steps.append(scripted)
        if move and run.request:
            ending = ("waiting_for",) if run.request.status == "open" else ("status", "outcome")
            seen = {name: OBSERVERS[name](run) for name in ("state", *ending, "ran")}
            steps.append(Step.model_validate({"expect": {name: value for name, value in seen.items() if value}}))
    return tuple(steps)


def _name(run: DryRun, news: list[Item]) -> str:
    """`Review › Returned and 2 more, then denied`."""
    telling = [item for item in news if item.kind != "state"] or news
    status = run.situation.request.status
    more = f" and {counted(len(telling) - 1, 'more', 'more')}" if len(telling) > 1 else ""
    return f"{telling[-1].label[:MAX_NAME_LENGTH]}{more}{f', then {_ENDINGS[status]}' if status in _ENDINGS else ''}"


def _unused(name: str, taken: set[str]) -> str:
    unused, number = name, 1
    while fold(unused) in taken:
        number += 1
        unused = f"{name} ({number})"
    taken.add(fold(unused))
    return unused
