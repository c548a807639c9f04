"""Parts that people see side by side share a name, so nobody can tell them apart."""

from collections.abc import Iterable, Iterator

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.spec.places import Place
from engine.scenarios.covering.parts import enabled_outcomes, enabled_states, place_of


def findings(process: Process) -> Iterator[Finding]:
    seen = set()
    for place, message in _clashes(process):
        if (place, message) not in seen:  # An outcome for every state clashes in each of them.
            seen.add((place, message))
            yield Finding("same_name", "warning", place, message, "Rename one, so that people can tell them apart.")


def _clashes(process: Process) -> Iterator[tuple[Place, str]]:
    for key, name in _repeats((state.key, state.label) for state in enabled_states(process)):
        yield Place("state", key), f"More than one state is called “{name}”."
    for key, name in _repeats((field.key, field.label) for field in process.fields.values()):
        yield Place("field", key), f"More than one field is called “{name}”."
    for key, name in _repeats(process.groups.items()):
        yield Place("group", key), f"More than one group is called “{name}”."
    for state in enabled_states(process):
        # Those for every state come first, so that the finding goes to the state's own.
        buttons = sorted((o for o in state.while_open.values() if o.actions), key=lambda o: not o.everywhere)
        for key, name in _repeats((outcome.key, outcome.label) for outcome in buttons):
            outcome = state.while_open[key]
            where = "every state" if outcome.everywhere else state.label
            yield place_of(state, outcome), f"More than one button in {where} is called “{name}”."
    for place, outcome in enabled_outcomes(process):
        for _, name in _repeats((each.key, each.label) for each in outcome.qualifiers.values()):
            yield place, f"More than one qualifier of {outcome.label} is called “{name}”."


def _repeats(labels: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The keys and labels of those whose name an earlier one has."""
    seen = set()
    for key, label in labels:
        name = " ".join(fold(label).split())
        if name in seen:
            yield key, label
        seen.add(name)
