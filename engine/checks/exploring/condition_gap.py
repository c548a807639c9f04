"""For some data an offered outcome is refused for its conditions, and no edit there helps."""

from collections.abc import Iterator
from itertools import islice

from engine.checks.finding import Finding
from engine.checks.support.evidence import MAX_FINDINGS, Evidence, Shown
from engine.definition.compiled import Process
from engine.definition.conditions import fields_read
from engine.definition.spec.places import Place
from engine.definition.words.parts import place_words
from engine.messages import say, sentences
from engine.run.history.events import Taken
from engine.run.moving.routing import overdue_outcomes
from engine.scenarios.covering.parts import place_of
from engine.scenarios.explore.searching.nodes import Edge, Hop
from engine.scenarios.explore.sets import NONE
from engine.scenarios.explore.showing.paths import runs_through


def findings(evidence: Evidence) -> Iterator[Finding]:
    yield from islice(_gaps(evidence), MAX_FINDINGS)


def _gaps(evidence: Evidence) -> Iterator[Finding]:
    graph, process = evidence.graph, evidence.process
    decisions: dict[Place, list[Edge]] = {}
    edges = graph.edges()
    for edge in edges if any(edge.refusal for edge in edges) else ():
        if edge.move.outcome:
            place = place_of(process.states[edge.state], edge.move.outcome)
            decisions.setdefault(place, []).append(edge)
    for place, edges in decisions.items():
        refused = [edge for edge in edges if edge.refusal and not edge.circles_from]
        if not refused or evidence.is_faulty(place):
            continue
        possible = evidence.taking(edge for edge in edges if not edge.refusal or edge.circles_from)
        for node in {edge.source: None for edge in refused}:
            for near in graph.spread({node: node.reached}, _stays):
                untried = graph.variables.sets.without(near.reached, near.tried)
                possible[near] = graph.variables.sets.union(possible.get(near, NONE), untried)
        gap = graph.outside(evidence.taking(refused), graph.spread(possible, _stays, back=True))
        gap = graph.outside(gap, {node: graph.empty_line(node) for node in gap})
        within = graph.variables.sets.intersection
        hops = (Hop.freely(e)._replace(before=within(e.before, gap[e.source])) for e in refused if e.source in gap)
        if gap and (shown := evidence.show(runs_through(graph, hops), is_a_warning=True)):
            yield _finding(process, place, shown)


def _finding(process: Process, place: Place, shown: Shown) -> Finding:
    last = shown.legs[-1].hop.edge
    assert last.move.outcome
    outcomes = (last.move.outcome, *overdue_outcomes(shown.run.situation.at(last.move.outcome.track)))
    keys = {key for outcome in outcomes for key in fields_read(*outcome.conditions)}
    keys -= shown.steps[-2].data.keys()
    here, require = place_words(process, place), shown.advice_on_blanks(keys)
    if last.refusal == "missing_value":
        gap = say(
            "%(place)s is offered but cannot be taken, because a condition cannot be tested on a blank.", place=here
        )
        fix = require or say("See that it is given.")
        other = say("Or let the decider fill it in, or add an option for a blank.")
    else:
        gap = say("%(place)s is offered but cannot be taken, because none of its options fits.", place=here)
        fix, other = require or say("Widen a condition."), say("Or add an option for all other cases.")
    message = sentences(gap, shown.example(keys))
    return Finding("condition_gap", "warning", place, message, sentences(fix, other), shown.steps, shown.people)


def _stays(edge: Edge) -> bool:
    """After a change of data the clock looks at other levels, and may find nothing to do."""
    is_at_rest = edge.target.phase == "resting" or bool(edge.target.agenda or edge.source.agenda)
    return is_at_rest and edge.move.verb != "wait" and not any(isinstance(event, Taken) for event in edge.events)
