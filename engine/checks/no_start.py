"""No enabled state is a start."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place


def findings(process: Process) -> Iterator[Finding]:
    if process.starts:
        return
    place, message = Place(), "No request can be started, because no state is the start."
    fix = "Make one of the states the start." if process.states else "Add the first state, and make it the start."
    if off := next((state for state in process.states.values() if state.kind == "start"), None):
        place = Place("state", off.key)
        message = f"No request can be started, because the start state {off.label} is disabled."
        fix = f"Enable {off.label}, or make another state the start."
    yield Finding("no_start", "error", place, message, fix)
