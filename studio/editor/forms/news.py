"""A mistyped name makes something new, so an edit says what it has added on the way."""

from collections.abc import Iterator

from engine.definition.compiled import Process
from engine.definition.spec.levels import state_at
from engine.definition.spec.places import Place
from engine.definition.spec.process import ProcessSpec
from engine.messages import say


def side_effects(before: ProcessSpec, after: Process, saved: Place, with_states: bool = True) -> Iterator[str]:
    for key, state in after.states.items() if with_states else ():
        is_new = state_at(before, key) is None and Place("state", key) not in after.expansion.inherited
        if is_new and Place("state", key) != saved and saved.section != "track":
            yield _state_added(state.label, "normal" if state.track else state.kind)
    for key, label in after.groups.items():
        if key not in before.groups and Place("group", key) != saved:
            yield say("Added the group %(group)s: give it members under People.", group=label)
    for key, field in after.fields.items():
        if key not in before.fields and Place("field", key) != saved:
            yield say("Added the field %(field)s to the form.", field=field.label)


def _state_added(state: str, kind: str) -> str:
    return {
        "complete": say("Added the state %(state)s, which closes the request as complete.", state=state),
        "denied": say("Added the state %(state)s, which closes the request as denied.", state=state),
        "cancelled": say("Added the state %(state)s, which closes the request as cancelled.", state=state),
    }.get(kind, say("Added the state %(state)s.", state=state))
