"""An outcome leads nowhere, or a state that does not close has no outcome."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.definition.spec.process import CLOSING_KINDS
from engine.definition.words.parts import place_words
from engine.scenarios.covering.parts import enabled_outcomes, enabled_states


def findings(process: Process) -> Iterator[Finding]:
    for state in enabled_states(process):
        if state.kind not in CLOSING_KINDS and all(outcome.disabled for outcome in state.outcomes.values()):
            why = "all its outcomes are disabled" if state.outcomes else "it has no outcome"
            yield Finding(
                "no_next_step",
                "error",
                Place("state", state.key),
                f"A request cannot go on from {state.label}, because {why}.",
                f"{'Enable' if state.outcomes else 'Add'} an outcome, or make it a state that closes the request.",
            )
    for place, outcome in enabled_outcomes(process):
        if not (outcome.options or outcome.ends or outcome.stays):
            yield Finding(
                "no_next_step",
                "error",
                place,
                f"{place_words(process, place)} leads nowhere.",
                "Choose its next state, or let it end the request.",
            )
