"""Changing the key of a part, and with it everything in the process that names it."""

from engine.definition.keys import fold
from engine.definition.spec.places import Place, with_key
from engine.definition.spec.process import ProcessSpec
from engine.definition.spec.references import renamed


def with_key_changed(process: ProcessSpec, place: Place, key: str) -> ProcessSpec:
    """An outcome must be the only one with its key, since scenarios name outcomes without their state."""
    old = fold(place.own_key)

    def rename(named: Place) -> Place:
        if place.kind == "outcome":
            return named.named(key) if named.kind == "outcome" and fold(named.own_key) == old else named
        return named._replace(key=key) if named.section == place.section and fold(named.key) == old else named

    return renamed(with_key(process, place, key), rename)
