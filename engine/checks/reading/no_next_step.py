"""An outcome leads nowhere, or a state that does not close has no outcome."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.definition.words.parts import place_words
from engine.messages import say
from engine.scenarios.covering.parts import enabled_outcomes, enabled_states


def findings(process: Process) -> Iterator[Finding]:
    for state in enabled_states(process):
        if not state.is_closing and all(outcome.disabled for outcome in state.outcomes.values()):
            message = say("A request cannot go on from %(state)s, because it has no outcome.", state=state.label)
            fix = say("Add an outcome, or make it a state that closes the request.")
            if state.outcomes:
                message = say(
                    "A request cannot go on from %(state)s, because all its outcomes are disabled.", state=state.label
                )
                fix = say("Enable an outcome, or make it a state that closes the request.")
            yield Finding("no_next_step", "error", Place("state", state.key), message, fix)
    for place, outcome in enabled_outcomes(process):
        if not (outcome.options or outcome.ends or outcome.stays):
            message = say("%(place)s leads nowhere.", place=place_words(process, place))
            fix = say("Choose its next state, or let it end the request.")
            yield Finding("no_next_step", "error", place, message, fix)
