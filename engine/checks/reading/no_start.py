"""No enabled state is a start."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.messages import say
from engine.scenarios.covering.parts import enabled_states


def findings(process: Process) -> Iterator[Finding]:
    faulty = {fault.track for fault in process.expansion.faults}
    for track in (track for state in enabled_states(process) for track in state.tracks):
        if not (track.start or track.disabled or track.key in faulty):
            message = say("The track %(track)s cannot begin, because no enabled state is its start.", track=track.label)
            yield Finding("no_start", "error", Place("track", track.key), message, say("Give it a start state."))
    if process.starts:
        return
    place, message = Place(), say("No request can be started, because no state is the start.")
    fix = (
        say("Make one of the states the start.")
        if process.states
        else say("Add the first state, and make it the start.")
    )
    if off := next((state for state in process.states.values() if state.kind == "start" and not state.track), None):
        place = Place("state", off.key)
        message = say("No request can be started, because the start state %(state)s is disabled.", state=off.label)
        fix = say("Enable %(state)s, or make another state the start.", state=off.label)
    yield Finding("no_start", "error", place, message, fix)
