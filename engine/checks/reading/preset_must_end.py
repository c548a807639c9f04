"""An option presets an outcome that is not an enabled ending."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.words.parts import outcome_label, place_words
from engine.messages import say, sentences
from engine.scenarios.covering.parts import enabled_outcomes


def findings(process: Process) -> Iterator[Finding]:
    for place, outcome in enabled_outcomes(process):
        for option in outcome.options:
            state = process.states[option.state] if option.state and option.leads_to == "enabled" else None
            if not (state and option.preset) or state.ending(option.preset):
                continue
            named = {"state": state.label, "outcome": outcome_label(process, state.key, option.preset)}
            if preset := state.outcomes.find(option.preset):
                why = say("That outcome is disabled.") if preset.ends else say("That outcome does not end the request.")
            elif fold(option.preset) in map(fold, process.library.item("state", state.key).children):
                why = say("That outcome is not set up in this process.")
            else:
                continue  # It is an unknown reference.
            here = place_words(process, place)
            aim = say("%(place)s is to end the request in %(state)s as %(outcome)s.", place=here, **named)
            fix = say("Lead to %(state)s alone, choose another ending, or make %(outcome)s an enabled ending.", **named)
            yield Finding("preset_must_end", "error", place, sentences(aim, why), fix)
