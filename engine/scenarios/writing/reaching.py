"""The shortest run to a state, for trying a process from there."""

from collections.abc import Iterator
from contextlib import suppress

from engine.definition.compiled import Process
from engine.definition.spec.scenario import Step, TestPerson
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget, OutOfBudget
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.search import explore
from engine.scenarios.explore.showing.paths import Leg, arrivals, run_to, runs_into
from engine.scenarios.explore.showing.script import script_of


def run_reaching(state: str, process: Process) -> tuple[list[Step], dict[str, TestPerson]] | None:
    """Its steps and its people, if the search finds one that comes to rest there."""
    if graph := explore(process, Budget(DEFAULT_BUDGET)):
        with suppress(OutOfBudget):
            for legs in _runs_to(graph, state):
                if script := script_of(graph, legs):
                    return script.steps, script.people
    return None


def _runs_to(graph: Graph, state: str) -> Iterator[list[Leg]]:
    if graph.process.states[state].track or graph.process.states[state].tracks:
        return runs_into(graph, graph.resting_in(state))
    return (run_to(graph, each) for each in arrivals(graph) if each.steps and each.node.request.state == state)
