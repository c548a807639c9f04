"""The shortest run to a state, for trying a process from there."""

from contextlib import suppress

from engine.definition.compiled import Process
from engine.definition.spec.scenario import Step, TestPerson
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget, OutOfBudget
from engine.scenarios.explore.searching.search import explore
from engine.scenarios.explore.showing.paths import arrivals, run_to
from engine.scenarios.explore.showing.script import script_of


def run_reaching(state: str, process: Process) -> tuple[list[Step], dict[str, TestPerson]] | None:
    """Its steps and its people, if the search finds one that comes to rest there."""
    if graph := explore(process, Budget(DEFAULT_BUDGET)):
        with suppress(OutOfBudget):
            for arrival in arrivals(graph):
                is_there = arrival.steps and arrival.node.request.state == state
                if is_there and (script := script_of(graph, run_to(graph, arrival))):
                    return script.steps, script.people
    return None
