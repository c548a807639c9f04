"""Options hold together, so that a person could take the easier one, or the clock passes over one that was meant."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.checks.evidence import Evidence, Shown
from engine.checks.finding import Finding, Mend
from engine.checks.intended import judged
from engine.definition.compiled import Option, Process
from engine.definition.conditions import fields_read
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import OutcomeSpec
from engine.definition.words.parts import path_words, place_words
from engine.messages import list_of
from engine.scenarios.covering.parts import place_of
from engine.scenarios.explore.graph import Edge, Graph
from engine.scenarios.explore.paths import runs_through


class _Overlap(NamedTuple):
    place: Place
    options: tuple[Option, ...]
    by_clock: bool

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(option.path for option in self.options)


def findings(evidence: Evidence) -> Iterator[Finding]:
    return judged(evidence.process, _overlaps(evidence))


def _overlaps(evidence: Evidence) -> Iterator[Finding]:
    """One finding for each set of options that are open together and are not part of a larger one."""
    graph = evidence.graph
    found: dict[Place, dict[_Overlap, list[Edge]]] = {}
    for edge in graph.edges():
        for overlap in _overlaps_on(graph, edge):
            found.setdefault(overlap.place, {}).setdefault(overlap, []).append(edge)
    for overlaps in found.values():
        reported: list[set[str]] = []
        for overlap in sorted(overlaps, key=lambda each: (-len(each.options), each.by_clock)):
            if any(larger.issuperset(overlap.paths) for larger in reported):
                continue
            if shown := evidence.show(runs_through(graph, overlaps[overlap])):
                reported.append(set(overlap.paths))
                yield _finding(evidence.process, overlap, shown)


def _overlaps_on(graph: Graph, edge: Edge) -> Iterator[_Overlap]:
    states, outcome = graph.process.states, edge.move.outcome
    is_taken = edge.departures and edge.departures[0].outcome is outcome
    if outcome and is_taken and len(edge.usable) > 1 and any(option.when for option in edge.usable):
        yield _Overlap(place_of(states[edge.source.request.state], outcome), edge.usable, by_clock=False)
    for departure in edge.departures:
        if len(departure.open_to_clock) > 1:
            taken, *later = departure.open_to_clock
            if missed := [option for option in later if not _is_a_special_case(graph, taken, option)]:
                yield _Overlap(place_of(states[departure.state], departure.outcome), (taken, *missed), by_clock=True)


def _is_a_special_case(graph: Graph, earlier: Option, later: Option) -> bool:
    """Listing the narrower case first is a way to say which is meant. Two equal conditions say nothing."""
    implies = graph.variables.implies
    return not later.when or (implies(earlier.when, later.when) and not implies(later.when, earlier.when))


def _finding(process: Process, overlap: _Overlap, shown: Shown) -> Finding:
    place, options, by_clock = overlap
    here, ways = place_words(process, place), [path_words(process, path) for path in overlap.paths]
    example = shown.example({key for option in options for key in fields_read(option.when)})
    if by_clock:
        message = (
            f"In {here} the clock takes {ways[0]}{example}, and passes over {list_of(ways[1:], most=5)}, whose "
            "condition holds too."
        )
    else:
        message = f"{here} lets the decider choose {list_of(ways, 'or', most=5)}{example}."
    fix, mend = "Change the conditions so that only one holds, or make one option the one for all other cases.", None
    if not all(option.when for option in options):
        fix = (
            "An option without a condition is open in every case. Keep it for all other cases, or give it a condition."
        )
        mend = _for_all_other_cases(process, place)
    return Finding(
        "condition_overlap", "error", place, message, fix, shown.steps, shown.people, overlap.paths, mend=mend
    )


def _for_all_other_cases(process: Process, place: Place) -> Mend:
    spec: OutcomeSpec = part_at(process.spec, place)
    ways = list_of((path_words(process, o.to) for o in spec.next if not o.when and not o.otherwise), most=3)
    options = tuple(option.model_copy(update={"otherwise": not option.when}) for option in spec.next)
    return Mend(f"Keep {ways} for all other cases", {place: spec.model_copy(update={"next": options})})
