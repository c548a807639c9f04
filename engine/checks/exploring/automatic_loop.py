"""A request can circle for ever at one instant."""

from collections.abc import Callable, Iterator
from itertools import islice

from engine.checks.finding import Finding
from engine.checks.support.evidence import MAX_FINDINGS, Evidence
from engine.definition.compiled import Process
from engine.definition.reaching import reached_from
from engine.definition.spec.places import Place
from engine.definition.words.parts import state_label
from engine.messages import list_of, say
from engine.run.history.events import Entered
from engine.run.moving.clock import MAX_AUTOMATIC_MOVES
from engine.scenarios.covering.parts import next_states
from engine.scenarios.explore.searching.nodes import Edge, Hop
from engine.scenarios.explore.showing.paths import runs_through
from engine.scenarios.explore.telling_apart.timing import at_once


def findings(evidence: Evidence) -> Iterator[Finding]:
    process = evidence.process
    loops: dict[tuple[str, ...], list[Edge]] = {}
    for edge in evidence.graph.edges():
        if edge.circles_from:
            loops.setdefault(_loop_after(process, edge), []).append(edge)
    for states, edges in islice(loops.items(), MAX_FINDINGS):
        if shown := evidence.show(runs_through(evidence.graph, map(Hop.freely, edges))):
            message = say(
                "A request can be moved on automatically through %(states)s without ever waiting for anyone, "
                "and is stopped after %(most)s moves.",
                states=list_of(state_label(process, key) for key in states[:5]),
                most=MAX_AUTOMATIC_MOVES,
            )
            fix = say(
                "Let a person take one of those outcomes, give it a time above 0, or end the loop by a condition."
            )
            yield Finding("automatic_loop", "error", Place("state", states[0]), message, fix, shown.steps, shown.people)


def _loop_after(process: Process, edge: Edge) -> tuple[str, ...]:
    """The states that automatic arrows join in a circle, beyond this move. A refused step leaves no trail to go by."""
    assert edge.circles_from
    request = edge.circles_from.request
    here, holder = edge.state or edge.move.state, process.states[request.state]
    first = [request.state, *next_states(*map(holder.while_open.__getitem__, request.visit.deadlines))]
    in_track = [event.state for event in edge.events if isinstance(event, Entered) and event.track]
    in_track += [here, *next_states(*process.states[here].while_open.values())] if edge.in_track else []

    def after(key: str) -> set[str]:
        state = process.states[key]
        options = (option for outcome in at_once(state) for option in outcome.options)
        starts = (track.start.key for track in state.tracks if track.start)
        return {*starts, *(option.state or here for option in options if option.leads_to == "enabled")}

    return _circle(process, in_track, after) or _circle(process, first, after) or (first[0],)


def _circle(process: Process, first: list[str], after: Callable[[str], set[str]]) -> tuple[str, ...]:
    following = {key: after(key) for key in reached_from(first, after)}
    circling = set(following)
    while circling != (
        inner := {to for key in circling for to in following[key] & circling if following[to] & circling}
    ):
        circling = inner
    return tuple(key for key in process.states if key in circling)
