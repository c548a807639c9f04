"""Two options that each have a condition can hold together, so the decider could take the easier one."""

from collections.abc import Iterator
from itertools import islice

from engine.checks.evidence import MAX_FINDINGS, Evidence
from engine.checks.finding import Finding
from engine.definition.conditions import fields_read
from engine.definition.places import Place
from engine.definition.wording import join_words, path_words, place_words
from engine.scenarios.explore.graph import Edge
from engine.scenarios.explore.paths import runs_through
from engine.scenarios.parts import place_of


def findings(evidence: Evidence) -> Iterator[Finding]:
    process = evidence.process
    overlaps: dict[Place, list[Edge]] = {}
    for edge in evidence.graph.edges():
        if len(edge.usable) > 1 and edge.move.outcome and sum(bool(option.when) for option in edge.usable) > 1:
            place = place_of(process.states[edge.source.request.state], edge.move.outcome)
            overlaps.setdefault(place, []).append(edge)
    for place, edges in islice(overlaps.items(), MAX_FINDINGS):
        if shown := evidence.show(runs_through(evidence.graph, edges)):
            options = [option for option in shown.legs[-1].hop.edge.usable if option.when]
            example = shown.example({key for option in options for key in fields_read(option.when)})
            ways = join_words((path_words(process, option.path) for option in options), "or")
            yield Finding(
                "condition_overlap",
                "warning",
                place,
                f"{place_words(process, place)} lets the decider choose {ways}{example}, because more than one "
                "condition holds.",
                "Change the conditions so that only one holds, or make one option the one for all other cases.",
                shown.steps,
                shown.people,
            )
