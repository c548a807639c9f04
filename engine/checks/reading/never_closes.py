"""The process has no closing state and no ending."""

from collections.abc import Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.messages import say
from engine.scenarios.covering.parts import enabled_outcomes, enabled_states


def findings(process: Process) -> Iterator[Finding]:
    if not process.states or any(state.is_closing and not state.track for state in enabled_states(process)):
        return
    if not any(outcome.ends and not outcome.track for _, outcome in enabled_outcomes(process)):
        message = say("Requests stay open for ever, because no state or outcome closes them.")
        fix = say(
            "Add a state that is complete, denied or cancelled. If requests are meant to stay open, leave it as it is."
        )
        yield Finding("never_closes", "warning", Place(), message, fix)
