"""No run reaches an enabled state or takes a transition."""

from collections.abc import Iterator

from engine.checks.evidence import Evidence
from engine.checks.finding import Finding
from engine.scenarios.covering.marks import items


def findings(evidence: Evidence) -> Iterator[Finding]:
    """The ways out of an unreachable state are not reported, nor is what lies beyond another error."""
    graph, process = evidence.graph, evidence.process
    edges = graph.edges()
    if graph.cut_short or graph.blind_spots or not graph.nodes or any(edge.circles for edge in edges):
        return
    reached = {mark for edge in edges for mark in edge.marks}
    missed = [item for item in items(process) if item.kind != "timer" and item.key not in reached]
    if not missed:
        return
    live = [
        (key, outcome)
        for key, state in process.states.items()
        if not state.disabled
        for outcome in state.while_open.values()
    ]
    arrows = {(key, option.state) for key, outcome in live for option in outcome.options if option.state != key}
    led_to = {to for _, to in arrows}
    led_to_in_vain = {to for key, to in arrows if key in reached}
    for item in missed:
        if item.kind == "transition":
            if (item.place.section != "state" or item.place.key in reached) and not evidence.is_faulty(item.place):
                message = f"No request can ever take {item.label}."
                fix = "Check its conditions, who decides it and what the clock does first, or remove it."
                yield Finding("unreachable", "warning", item.place, message, fix)
            continue
        if item.key not in led_to:
            why, fix = "no outcome leads to it", "Make it the next state of an outcome, or disable it."
        elif item.key in led_to_in_vain:
            why, fix = "no way into it can be taken", "Check the conditions on the way to it, or disable it."
        else:
            why, fix = "only unreachable states lead to it", "Mend those first, or disable it."
        yield Finding("unreachable", "warning", item.place, f"No request can ever reach {item.label}: {why}.", fix)
