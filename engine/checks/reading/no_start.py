"""No enabled state is a start."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.messages import say


def findings(process: Process) -> Iterator[Finding]:
    if process.starts:
        return
    place, message = Place(), say("No request can be started, because no state is the start.")
    fix = (
        say("Make one of the states the start.")
        if process.states
        else say("Add the first state, and make it the start.")
    )
    if off := next((state for state in process.states.values() if state.kind == "start"), None):
        place = Place("state", off.key)
        message = say("No request can be started, because the start state %(state)s is disabled.", state=off.label)
        fix = say("Enable %(state)s, or make another state the start.", state=off.label)
    yield Finding("no_start", "error", place, message, fix)
