"""What keeps the search from following a process at all."""

from engine.definition.compiled import Process
from engine.definition.targets import Managers, Turn
from engine.messages import say
from engine.scenarios.covering.parts import enabled_states
from engine.scenarios.explore.survey import Survey


def unsearched(process: Process) -> dict[str, str]:
    """A sentence for each such thing, by what it is about."""
    gaps: dict[str, str] = {
        state.key: say("The search does not follow the approval line of %(state)s.", state=state.label)
        for state in enabled_states(process)
        if state.line
    }
    if not gaps and not Survey(process).targets.keys().isdisjoint((Managers(), Turn())):
        gaps["search:managers"] = say("The search does not follow chains of managers, or turns.")
    return gaps
