"""No run reaches an enabled state or takes a transition."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.checks.support.evidence import Evidence
from engine.messages import say
from engine.scenarios.covering.marks import items
from engine.scenarios.covering.parts import enabled_states, next_states


def findings(evidence: Evidence) -> Iterator[Finding]:
    """The ways out of an unreachable state are not reported, nor is what lies beyond another error."""
    graph, process = evidence.graph, evidence.process
    edges = graph.edges()
    if graph.cut_short or graph.blind_spots or not graph.nodes or any(edge.circles_from for edge in edges):
        return
    reached = {mark for edge in edges for mark in edge.marks}
    missed = [item for item in items(process, leaving_out=reached) if item.kind != "timer"]
    if not missed:
        return
    arrows = {(s.key, to) for s in enabled_states(process) for to in next_states(*s.while_open.values()) if to != s.key}
    arrows |= {(track.holder, track.start.key) for track in process.tracks.values() if track.start}
    led_to = {to for _, to in arrows}
    led_to_in_vain = {to for key, to in arrows if key in reached}
    behind_disabled = {
        option.state
        for state in process.states.values()
        for outcome in state.outcomes.values()
        for option in outcome.options
        if (state.disabled or outcome.disabled) and option.state != state.key
    }
    for item in missed:
        if item.kind == "transition":
            if (item.place.section != "state" or item.place.key in reached) and not evidence.is_faulty(item.place):
                message = say("No request can ever take %(way)s.", way=item.label)
                fix = say("Check its conditions, who decides it and which timer runs out first, or remove it.")
                yield Finding("unreachable", "warning", item.place, message, fix, arrow=item.key)
            continue
        if item.key in behind_disabled - led_to:
            message = say("No request can ever reach %(state)s: what leads to it is disabled.", state=item.label)
            fix = say("Lead an arrow to it from an earlier state, or disable it too.")
        elif item.key not in led_to:
            message = say("No request can ever reach %(state)s: no outcome leads to it.", state=item.label)
            fix = say("Make it the next state of an outcome, or disable it.")
        elif item.key in led_to_in_vain:
            message = say("No request can ever reach %(state)s: no way into it can be taken.", state=item.label)
            fix = say("Check the conditions on the way to it, or disable it.")
        else:
            message = say("No request can ever reach %(state)s: only unreachable states lead to it.", state=item.label)
            fix = say("Mend those first, or disable it.")
        yield Finding("unreachable", "warning", item.place, message, fix)
