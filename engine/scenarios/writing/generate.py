"""Writing scenarios that cover what the saved ones leave."""

from collections.abc import Container, Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, takewhile
from typing import NamedTuple

from engine.definition.compile import compile_process
from engine.definition.compiled import Process
from engine.definition.spec.scenario import Step, TestPerson
from engine.scenarios.covering.coverage import coverage, covered_by
from engine.scenarios.covering.marks import Item
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget, OutOfBudget
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop
from engine.scenarios.explore.searching.search import explore
from engine.scenarios.explore.showing.paths import Arrival, arrivals, run_to
from engine.scenarios.explore.showing.script import Script, script_of
from engine.scenarios.playing.cast import made_up_people
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.recording import checkpoint
from engine.scenarios.playing.runner import try_step
from engine.scenarios.writing.naming import is_usual, name_of
from engine.scenarios.writing.probes import probed
from engine.scenarios.writing.seating import seated

# A scenario that is this long takes no more detours.
READABLE_STEPS = 15
# Each scenario is about one turn off the usual way, and about one more for every so many that there are to cover.
TURNS_TOLD_APART = 30


class Generated(NamedTuple):
    """`complete` is false if some of what is `left` may be reachable after all."""

    scenarios: dict[str, tuple[Step, ...]]
    people: dict[str, TestPerson]
    left: list[Item]
    complete: bool = True


def generate(process: Process, budget: int = DEFAULT_BUDGET) -> Generated:
    """Seats are filled as in a dry run. If that would upset a saved test, people join where they are needed."""
    newcomers = seated(process, made_up_people(process)) or {}
    staffed = process.spec.model_copy(update={"test_people": {**process.spec.test_people, **newcomers}})
    generated = _among_test_people(compile_process(process.key, staffed, process.library), budget)
    return generated._replace(people={**newcomers, **generated.people})


def _among_test_people(process: Process, budget: int) -> Generated:
    before = coverage(process)
    wanted = {item.key: item for item in before.uncovered}
    graph = explore(process, Budget(budget), every_reminder=True) if wanted else None
    if graph is None:
        return Generated({}, {}, list(wanted.values()), not wanted)
    reachable = {mark for edge in graph.edges() for mark in edge.marks}
    scripts: list[Script] = []
    graph.budget.allow(budget)
    with suppress(OutOfBudget):
        scripts.extend(_scripts(graph, reachable.intersection(wanted)))
        _share_one_cast(graph, scripts)
    # Only now is it known who is there, which is what the expectations depend on.
    people = _people(scripts)
    fresh, done = DryRun(process, people), before.marks.keys() - wanted.keys()
    scenarios: dict[str, tuple[Step, ...]] = {}
    for script in scripts:
        run = fresh.fork()
        steps = _with_expectations(run, script, wanted.keys() - done)
        if news := covered_by(fresh.fork(), steps).intersection(wanted) - done:
            scenarios[name_of(run, steps, [*process.spec.scenarios, *scenarios], done)] = steps
            done |= news
    left = [item for key, item in wanted.items() if key not in done]
    is_whole = not graph.cut_short and not graph.blind_spots and reachable.isdisjoint(item.key for item in left)
    return Generated(scenarios, people, left, not left or is_whole)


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
    """The usual ways first, and then the turns. What a tour fails to play is tried again by the shortest way."""
    turns = {edge for edge in graph.edges() if _is_turn(graph.process, edge)}
    turns_each = 1 + len({edge.marks for edge in turns if not wanted.isdisjoint(edge.marks)}) // TURNS_TOLD_APART
    for most in (0, turns_each, None):
        untried = set(wanted)
        while arrival := _nearest_news(graph, untried, None) if most is None else _tour(graph, untried, turns, most):
            untried.difference_update(arrival.memory.marks if arrival.memory else ())
            script = script_of(graph, run_to(graph, arrival))
            covered = covered_by(DryRun(graph.process, script.people), script.steps) if script else set()
            if script and not wanted.isdisjoint(covered):
                wanted -= covered
                untried -= covered
                yield script


def _is_turn(process: Process, edge: Edge) -> bool:
    if outcome := edge.move.outcome:
        return not is_usual(process.states[edge.source.request.state], outcome)
    is_after_a_wait = edge.source.phase == "passing" and edge.source.timetable is not None
    return edge.move.verb == "wait" or is_after_a_wait


def _tour(graph: Graph, untried: set[str], turns: set[Edge], most_turns: int) -> Arrival | None:
    """From one new thing to the next, and then to an end if there is one: by the usual way, unless that is long."""
    arrival = None
    while following := _nearest_news(graph, untried, arrival, () if most_turns else turns):
        arrival = following
        most_turns -= arrival.memory in turns
        untried.difference_update(arrival.memory.marks)
        if arrival.steps >= READABLE_STEPS and _is_closed(arrival):
            break
    if arrival is None:
        return None
    usual = takewhile(lambda end: end.steps <= arrival.steps + READABLE_STEPS, _onwards(graph, arrival, turns))
    return next(filter(_is_closed, chain(usual, _onwards(graph, arrival, ()))), arrival)


def _is_closed(arrival: Arrival) -> bool:
    return arrival.node.status != "open"


def _is_no_way(edge: Edge) -> bool:
    return bool(edge.refusal or edge.circles_from or edge.is_a_guess)


def _onwards(graph: Graph, since: Arrival, barred: Container[Edge]) -> Iterator[Arrival]:
    def watcher(_: Hashable, edge: Edge) -> Iterable[tuple[Hop, Hashable]]:
        return () if _is_no_way(edge) or edge in barred else ((Hop.freely(edge), None),)

    return arrivals(graph, watcher, since=since)


def _nearest_news(
    graph: Graph, untried: set[str], since: Arrival | None, barred: Container[Edge] = ()
) -> Arrival | None:
    """An arrival that remembers the edge that covered something. One that closes the request is the last resort."""

    def watcher(news: Edge | None, edge: Edge) -> Iterable[tuple[Hop, Hashable]]:
        if news or _is_no_way(edge) or edge in barred:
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


def _with_expectations(run: DryRun, script: Script, untested: set[str]) -> tuple[Step, ...]:
    """One after each move, however many votes it takes. A step that fails ends the scenario.

    Only the first test to make a move checks it closely, so that a changed deadline fails one test and not all.
    """
    steps: list[Step] = []
    for move in (script.prelude, *script.moves):
        news = covered_by(run.fork(), move) & untested
        untested -= news
        for scripted in probed(run, move) if news else move:
            if try_step(run, scripted, len(steps)):
                return tuple(steps)
            steps.append(scripted)
        if move and run.request:
            steps.append(checkpoint(run, closely=bool(news)))
    return tuple(steps)
