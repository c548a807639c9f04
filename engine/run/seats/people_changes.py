"""Changes of people as single facts, so that the people before them can be had back from today's."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Literal, NamedTuple

from engine.run.request import NOBODY
from engine.run.seats.people import People


class Fact(NamedTuple):
    """`other` is the person's manager, group or stand-in. Members and admins have a process, and absences begin."""

    kind: Literal["active", "manager", "member", "admin", "away", "has_email"]
    person: str
    other: str = ""
    process_id: int | None = None
    begins: datetime | None = None


class Change(NamedTuple):
    fact: Fact
    holds: bool


def without(people: People, process_id: int, changes: Iterable[Change]) -> People:
    """A process's people, had these changes not been made. They come oldest first. No absence is brought back."""
    held = {fact: not holds for fact, holds in reversed(list(changes)) if fact.process_id in (None, process_id)}

    def undone(names: frozenset[str], kind: str, other: str = "") -> frozenset[str]:
        changed = {fact.person: did for fact, did in held.items() if fact.kind == kind and fact.other == other}
        return names.difference(changed).union(filter(changed.get, changed)) if changed else names

    groups = {fact.other for fact in held if fact.kind == "member"}
    managers = {name: boss for name, boss in people.managers.items() if Fact("manager", name, boss) not in held}
    return replace(
        people,
        active=undone(people.active, "active"),
        admins=undone(people.admins, "admin"),
        groups={**people.groups, **{key: undone(people.groups.get(key, NOBODY), "member", key) for key in groups}},
        managers=managers | {fact.person: fact.other for fact, did in held.items() if did and fact.kind == "manager"},
        absences=tuple(a for a in people.absences if Fact("away", a.person, a.stand_in, None, a.begins) not in held),
    )
