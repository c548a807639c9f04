"""What can be asked of the step. `revision` is the one that the author saw; None skips the comparison."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from engine.definition.time.durations import Duration
from engine.run.history.events import Intervention

Changes = Mapping[str, object]


@dataclass(slots=True)
class Start:
    actor: str
    title: str = ""
    data: Changes | None = None
    state: str | None = None
    entity: str | None = None
    url: str = ""
    # Only a driver can count requests. Without one, a numbered process gives its first.
    reference: str = field(default="", kw_only=True)
    # A replay gives the title that was filled in at the time, since people's names change.
    keeps_title: bool = field(default=False, kw_only=True)
    # Checks and dry runs of a piece, which nobody starts by itself, go as if anyone could.
    on_trial: bool = field(default=False, kw_only=True)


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
    intervention: Intervention | None = field(default=None, kw_only=True)  # Only a driver knows who changed people.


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
    """An admin gives one person's seat to another: in one level's visit, or else in each in which they have one."""

    actor: str
    seat: str
    to: str
    note: str
    revision: int | None = None
    # A site admin hands on the seats of someone who is leaving, and need be no admin of the process.
    by_site_admin: bool = field(default=False, kw_only=True)
    track: str | None = field(default=None, kw_only=True)


@dataclass(slots=True)
class Move:
    """An admin puts the request, or one of its tracks, in a state."""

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
class RemoveStakeholders:
    actor: str
    people: tuple[str, ...]
    revision: int | None = None


@dataclass(slots=True)
class Comment:
    actor: str
    text: str
    revision: int | None = None


Command = Start | Decide | Edit | Wait | HandOver | Move | AddStakeholders | RemoveStakeholders | Comment
