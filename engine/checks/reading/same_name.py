"""Parts that people see side by side share a name, so nobody can tell them apart."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.spec.places import Place
from engine.definition.words.parts import in_track_words
from engine.messages import say
from engine.scenarios.covering.parts import enabled_outcomes, enabled_states, place_of


def findings(process: Process) -> Iterator[Finding]:
    fix = say("Rename one, so that people can tell them apart.")
    for place, message in dict.fromkeys(_clashes(process)):  # An outcome for every state clashes in each of them.
        yield Finding("same_name", "warning", place, message, fix)


def _clashes(process: Process) -> Iterator[tuple[Place, str]]:
    names = ((state.key, in_track_words(process, state.track, state.label)) for state in enabled_states(process))
    for key, name in _repeats(names):
        yield Place("state", key), say("More than one state is called “%(name)s”.", name=name)
    for key, name in _repeats((field.key, field.label) for field in process.fields.values()):
        yield Place("field", key), say("More than one field is called “%(name)s”.", name=name)
    for key, name in _repeats(process.groups.items()):
        yield Place("group", key), say("More than one group is called “%(name)s”.", name=name)
    for state in enabled_states(process):
        if len({_as_read(outcome.label) for outcome in state.while_open.values()}) == len(state.while_open):
            continue
        # Those for every state come first, so that the finding goes to the state's own.
        buttons = sorted((o for o in state.while_open.values() if o.actions), key=lambda o: not o.everywhere)
        for key, name in _repeats((outcome.key, outcome.label) for outcome in buttons):
            message = say("More than one button in %(state)s is called “%(name)s”.", state=state.label, name=name)
            if state.while_open[key].everywhere:
                message = say("More than one button in every state is called “%(name)s”.", name=name)
            yield place_of(state, state.while_open[key]), message
    for place, outcome in enabled_outcomes(process):
        if len(outcome.qualifiers) < 2:
            continue
        for _, name in _repeats((each.key, each.label) for each in outcome.qualifiers.values()):
            message = say(
                "More than one qualifier of %(outcome)s is called “%(name)s”.", outcome=outcome.label, name=name
            )
            yield place, message


@lru_cache(maxsize=1_024)  # Most buttons have one of a few names.
def _as_read(label: str) -> str:
    return " ".join(fold(label).split())


def _repeats(labels: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The keys and labels of those whose name an earlier one has."""
    seen = set()
    for key, label in labels:
        name = _as_read(label)
        if name in seen:
            yield key, label
        seen.add(name)
