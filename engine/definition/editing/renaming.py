"""Changing a part's key or replacing a user, everywhere that the process names them."""

from typing import Any

from engine.definition.keys import KeyMap, fold
from engine.definition.spec.declarations import Holds
from engine.definition.spec.places import Place, with_key
from engine.definition.spec.process import ProcessSpec
from engine.definition.spec.references import renamed
from engine.definition.spec.rewriting import rewritten
from engine.definition.targets import User, read_target


def with_key_changed(process: ProcessSpec, place: Place, key: str) -> ProcessSpec:
    """An outcome must be the only one with its key, since scenarios name outcomes without their state."""
    old = fold(place.own_key)

    def rename(named: Place) -> Place:
        if place.kind == "outcome":
            return named.named(key) if named.kind == "outcome" and fold(named.own_key) == old else named
        return named._replace(key=key) if named.section == place.section and fold(named.key) == old else named

    return renamed(with_key(process, place, key), rename)


def names_user(spec: ProcessSpec, name: str) -> bool:
    return with_user_replaced(spec, name, "") is not spec


def with_user_replaced(spec: ProcessSpec, name: str, successor: str) -> ProcessSpec:
    other = str(User(successor))

    def replace(holds: Holds, value: Any) -> Any:
        if holds is Holds.TRACKS:
            return KeyMap({key: rewritten(track, replace) for key, track in value.items()})
        # An exclusion or a condition is about the person, and not about their job.
        if holds not in (Holds.IN_ORDER, Holds.ANY_OF, Holds.ALL_OF):
            return value
        texts = [other if fold(read_target(text).user or "") == fold(name) else text for text in value]
        return tuple(text for at, text in enumerate(texts) if text != other or other not in texts[:at])  # Named once.

    return rewritten(spec, replace)
