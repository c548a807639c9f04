"""The search was cut short, failed or left something out."""

from collections.abc import Iterator, Mapping

from engine.checks.finding import Finding
from engine.definition.spec.places import Place
from engine.definition.words.parts import state_label
from engine.messages import list_of, say, say_count, sentences
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.explore.graph import Graph

# What a gap is about, where it is no part of the process.
BUDGET, FAILURE, DOUBT = "search:budget", "search:failure", "search:doubt"
WAY_OUT = "search:way_out"
_MAX_STATES_NAMED = 3
_MAX_GAPS_NAMED = 5

_FIXES = {
    BUDGET: say("Let fewer conditions depend on one another, or split the process."),
    FAILURE: say("Any change to the draft starts a new search. If that fails too, the server’s log may say why."),
    DOUBT: say("Simplify who decides, and what the conditions ask about people and calculations."),
    WAY_OUT: say("Add an outcome there that does not depend on that, such as one that refuses the request."),
}


def findings(gaps: Mapping[str, str]) -> Iterator[Finding]:
    """`gaps` has a sentence for each thing that was not covered, by what it is about."""
    if gaps:
        message = sentences(say("This process is not proved."), *list(dict.fromkeys(gaps.values()))[:_MAX_GAPS_NAMED])
        fix = _FIXES.get(next(iter(gaps)), say("Design that part another way, so that every run can be explored."))
        yield Finding("not_proved", "error", Place(), message, fix, about=tuple(gaps))


def unexplored(graph: Graph) -> str:
    """Where a search that was cut short had got to."""
    seen = {mark for edge in graph.edges() for mark in edge.marks}
    unseen = sum(state.key not in seen for state in enabled_states(graph.process))
    keys = list(dict.fromkeys(node.request.state for node in graph.nodes if node.reached != node.tried))
    labels = list_of((state_label(graph.process, key) for key in keys), most=_MAX_STATES_NAMED) or say("the start")
    return sentences(
        say("The search’s budget ran out before it had followed every run on from %(states)s.", states=labels),
        say_count("It did not reach %(count)s state.", "It did not reach %(count)s states.", unseen) if unseen else "",
    )
