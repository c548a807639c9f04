"""What can be asked of the step. `revision` is the one that the author saw; None skips the comparison."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from engine.definition.durations import Duration

Changes = Mapping[str, object]


@dataclass(slots=True)
class Start:
    actor: str
    title: str = ""
    data: Changes | None = None
    state: str | None = None
    entity: str | None = None
    url: str = ""


@dataclass(slots=True)
class Decide:
    actor: str
    outcome: str
    next: str | None = None
    qualifier: str | None = None
    note: str = ""
    data: Changes | None = None
    due: datetime | Duration | None = None
    revision: int | None = None


@dataclass(slots=True)
class Edit:
    actor: str
    data: Changes
    revision: int | None = None


@dataclass(slots=True)
class Wait:
    """Only takes what is due."""


@dataclass(slots=True)
class HandOver:
    """An admin gives one person's seat in this visit to another."""

    actor: str
    seat: str
    to: str
    note: str
    revision: int | None = None


@dataclass(slots=True)
class Move:
    """An admin puts the request in a state."""

    actor: str
    state: str
    note: str
    revision: int | None = None


@dataclass(slots=True)
class AddStakeholders:
    actor: str
    people: tuple[str, ...]
    revision: int | None = None


@dataclass(slots=True)
class Comment:
    actor: str
    text: str
    revision: int | None = None


Command = Start | Decide | Edit | Wait | HandOver | Move | AddStakeholders | Comment
