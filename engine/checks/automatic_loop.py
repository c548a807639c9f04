"""A request can circle for ever at one instant."""

from collections.abc import Iterator
from itertools import islice

from engine.checks.evidence import MAX_FINDINGS, Evidence
from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.definition.words.parts import state_label
from engine.messages import list_of
from engine.run.moving.clock import MAX_AUTOMATIC_MOVES
from engine.scenarios.explore.graph import Edge
from engine.scenarios.explore.paths import runs_through
from engine.scenarios.explore.timing import at_once


def findings(evidence: Evidence) -> Iterator[Finding]:
    process = evidence.process
    loops: dict[tuple[str, ...], list[Edge]] = {}
    for edge in evidence.graph.edges():
        if edge.circles:
            loops.setdefault(_loop_after(process, edge), []).append(edge)
    for states, edges in islice(loops.items(), MAX_FINDINGS):
        if shown := evidence.show(runs_through(evidence.graph, edges)):
            labels = list_of(state_label(process, key) for key in states[:5])
            yield Finding(
                "automatic_loop",
                "error",
                Place("state", states[0]),
                f"A request can be moved on automatically through {labels} without ever waiting for anyone, "
                f"and is stopped after {MAX_AUTOMATIC_MOVES} moves.",
                "Let a person take one of those outcomes, give it a time above 0, or end the loop by a condition.",
                shown.steps,
                shown.people,
            )


def _loop_after(process: Process, edge: Edge) -> tuple[str, ...]:
    """The states that automatic arrows join in a circle, beyond this move. A refused step leaves no trail to go by."""
    here = edge.source.request.state or edge.move.state
    if edge.move.outcome and edge.usable:
        first = [edge.usable[edge.move.choice].state or edge.source.request.sent_from[here]]
    else:
        timed = (outcome for outcome in process.states[here].while_open.values() if outcome.after is not None)
        first = [here, *(o.state for outcome in timed for o in outcome.options if o.state and o.leads_to == "enabled")]
    following: dict[str, set[str]] = {}
    todo = list(first)
    while todo:
        if (key := todo.pop()) not in following:
            options = (
                o for outcome in at_once(process.states[key]) for o in outcome.options if o.leads_to == "enabled"
            )
            following[key] = {option.state or here for option in options}
            todo += following[key]
    circling = set(following)
    while circling != (
        inner := {to for key in circling for to in following[key] & circling if following[to] & circling}
    ):
        circling = inner
    return tuple(key for key in process.states if key in circling) or (first[0],)
