"""An option presets an outcome that is not an enabled ending."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.words.parts import outcome_label, place_words
from engine.scenarios.covering.parts import enabled_outcomes


def findings(process: Process) -> Iterator[Finding]:
    for place, outcome in enabled_outcomes(process):
        for option in outcome.options:
            if not (option.state and option.preset and option.leads_to == "enabled"):
                continue
            state = process.states[option.state]
            if state.ending(option.preset):
                continue
            if preset := state.outcomes.find(option.preset):
                why = "is disabled" if preset.ends else "does not end the request"
            elif fold(option.preset) in map(fold, process.library.item("state", state.key).children):
                why = "is not set up in this process"
            else:
                continue  # It is an unknown reference.
            label = outcome_label(process, state.key, option.preset)
            yield Finding(
                "preset_must_end",
                "error",
                place,
                f"{place_words(process, place)} is to end the request in {state.label} as {label}, which {why}.",
                f"Lead to {state.label} alone, choose another ending, or make {label} an enabled ending.",
            )
