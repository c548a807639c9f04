"""Targets name people: `requester`, `group:FINANCE`, `decider:REVIEW`."""

from typing import NamedTuple

from engine.definition.keys import PLAIN_TARGETS, fold, is_key, is_person_name

KEYED_TARGETS = ("group", "user", "field", "decider")
WAITING = "waiting"
# These name the same people for every request.
SITE_TARGETS = frozenset({"anyone", "admins", "group", "user"})


class Target(NamedTuple):
    kind: str
    key: str = ""

    def __str__(self) -> str:
        return f"{self.kind}:{self.key}" if self.key else self.kind


def as_target(text: str) -> Target | None:
    kind, colon, key = text.partition(":")
    kind, key = fold(kind.strip()), key.strip()
    if not colon:
        return Target(kind) if kind in PLAIN_TARGETS or kind == WAITING else None
    well_spelled = is_person_name(key) if kind == "user" else is_key(key)
    return Target(kind, key) if kind in KEYED_TARGETS and well_spelled else None


def read_target(text: str) -> Target:
    target = as_target(text)
    if target is None:
        hint = f" If it is a group, write group:{text}" if is_key(text) and len(text) < 50 else ""
        raise ValueError(
            f"“{text[:60]}” names nobody. Write {', '.join(PLAIN_TARGETS)}, group:KEY, user:NAME, field:KEY "
            f"or decider:STATE.{hint}"
        )
    return target
