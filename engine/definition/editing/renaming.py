"""Changing the key of a state or outcome, and with it everything in the process that names it."""

from typing import Any

from engine.definition.keys import fold
from engine.definition.spec.places import Place, siblings, with_siblings
from engine.definition.spec.process import ActivitySpec, ProcessSpec
from engine.definition.spec.settings import Settings

_PATHS = {"to", "next", "reach", "only_after", "never", "state", "path", "at", "about"}
_OUTCOMES = {"decide", "outcome", "offered"}
_TARGETS = {"by", "not_by", "also_by", "started_by", "visible_to", "when", "about"}


def with_key_changed(process: ProcessSpec, place: Place, key: str) -> ProcessSpec:
    """An outcome must be the only one with its key, since scenarios name outcomes without their state."""
    old_state, old_outcome = fold(place.key), fold(place.own_key)

    def in_text(setting: str, text: str) -> str:
        state, dot, outcome = text.partition(".")
        if place.kind == "outcome":
            if setting in _OUTCOMES and fold(text) == old_outcome:
                return key
            if setting == "at" and fold(text) == f"everywhere:{old_outcome}":
                return f"everywhere:{key}"
            return f"{state}.{key}" if setting in _PATHS and dot and fold(outcome) == old_outcome else text
        if setting in _TARGETS and fold(text) == f"decider:{old_state}":
            return f"decider:{key}"
        return f"{key}{dot}{outcome}" if setting in _PATHS and fold(state) == old_state else text

    def renamed(setting: str, value: Any) -> Any:
        if isinstance(value, str):
            return in_text(setting, value)
        if isinstance(value, Settings):
            # An activity's `to` names people, where an option's names a state.
            read_as = {"to": "by"} if isinstance(value, ActivitySpec) else {}
            changes = {n: new for n, old in vars(value).items() if (new := renamed(read_as.get(n, n), old)) != old}
            return value.model_copy(update=changes) if changes else value
        if isinstance(value, tuple):
            return tuple(renamed(setting, item) for item in value)
        if isinstance(value, dict):
            names = (in_text(setting, name) for name in value) if setting == "when" else value
            return type(value)(zip(names, (renamed(setting, item) for item in value.values()), strict=True))
        return value

    parts = {key if name == place.own_key else name: part for name, part in siblings(process, place).items()}
    result: ProcessSpec = renamed("", with_siblings(process, place, parts))
    return result
