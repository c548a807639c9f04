"""Ways on hold together, so that a person could take the easier one, or the clock passes over one that was meant."""

from collections.abc import Iterator

from engine.checks.finding import Finding, Mend
from engine.checks.intended import judged
from engine.checks.support.evidence import Evidence, Shown
from engine.checks.support.overlaps import Overlap, overlaps_in
from engine.definition.compiled import Process
from engine.definition.conditions import fields_read
from engine.definition.paths import path_in
from engine.definition.reaching import reached_from
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import OutcomeSpec
from engine.definition.words.parts import path_words, state_label
from engine.messages import list_of, say, sentences
from engine.scenarios.covering.parts import next_states
from engine.scenarios.explore.showing.paths import runs_through


def findings(evidence: Evidence) -> Iterator[Finding]:
    return judged(evidence.process, _overlaps(evidence))


def _overlaps(evidence: Evidence) -> Iterator[Finding]:
    """One finding for each set of options that are open together and are not part of a larger one."""
    graph = evidence.graph
    for overlaps in overlaps_in(graph).values():
        reported: list[set[str]] = []
        for overlap in sorted(overlaps, key=lambda each: (-len(each.options), each.by_clock)):
            if any(larger.issuperset(overlap.paths) for larger in reported):
                continue
            if shown := evidence.show(runs_through(graph, overlaps[overlap])):
                reported.append(set(overlap.paths))
                yield _finding(evidence.process, overlap, shown)


def _finding(process: Process, overlap: Overlap, shown: Shown) -> Finding:
    place, options, by_clock = overlap
    ways = [path_words(process, path) for path in overlap.paths]
    if by_clock:
        choice = say(
            "%(first)s is chosen automatically, ahead of %(later)s, whose condition holds too.",
            first=ways[0],
            later=list_of(ways[1:], most=5),
        )
    else:
        choice = say("The decider can choose %(options)s.", options=list_of(ways, "or", most=5))
    skipped = list_of((state_label(process, key) for key in _skippable(process, overlap)), "or", most=5)
    message = sentences(
        choice,
        skipped and say("So %(states)s can be skipped.", states=skipped),
        shown.example({key for option in options for key in fields_read(option.when)}),
    )
    fix, mend = (
        say("Change the conditions so that only one holds, or make one option the one for all other cases."),
        None,
    )
    if place.kind == "state":
        fix = say("Change the conditions so that only one holds, or give the outcomes different times.")
    elif not all(option.when for option in options):
        fix = say("An option without a condition is open in every case. Keep it for all other cases, or give it one.")
        mend = None if place in process.expansion.inherited else _for_all_other_cases(process, place)
    about = overlap.paths
    return Finding("condition_overlap", "error", place, message, fix, shown.steps, shown.people, about, mend=mend)


def _skippable(process: Process, overlap: Overlap) -> Iterator[str]:
    """The states that one option leads to, and that a request can complete without by taking another."""
    states, taken = process.states, overlap.options[:1] if overlap.by_clock else overlap.options

    def completes_without(avoided: str) -> bool:
        def following(key: str) -> list[str]:
            return [] if key == avoided else next_states(*states[key].while_open.values())

        beyond = reached_from((option.state for option in taken if option.state), following) - {avoided}
        endings = (outcome.ends for key in beyond for outcome in states[key].outcomes.values() if not outcome.disabled)
        leads_nowhere = overlap.by_clock and not taken[0].state  # It ends, or goes back.
        return leads_nowhere or "complete" in (*endings, *(states[key].kind for key in beyond))

    led_to = dict.fromkeys(option.state for option in overlap.options if option.state)
    return (key for key in led_to if not states[key].is_closing and completes_without(key))


def _for_all_other_cases(process: Process, place: Place) -> Mend:
    spec: OutcomeSpec = part_at(process.written, place)
    ways = list_of(
        (path_words(process, path_in(place.track, o.to)) for o in spec.next if not o.when and not o.otherwise), most=3
    )
    options = tuple(option.model_copy(update={"otherwise": not option.when}) for option in spec.next)
    label = say("Keep %(options)s for all other cases", options=ways)
    return Mend(label, {place: spec.model_copy(update={"next": options})})
