"""A request as the step knows it: all that its future depends on. Its past is in its events."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from engine.definition.fields import FieldValue
from engine.definition.spec.scenario import Status

Data = Mapping[str, FieldValue]
NOBODY: frozenset[str] = frozenset()


@dataclass
class Request:
    """The step changes only its own copy, and replaces collections whole, so every earlier request stays valid."""

    requester: str
    title: str
    state: str
    entity: str | None = None
    url: str = ""
    status: Status = "open"
    revision: int = 0
    data: Data = field(default_factory=dict)  # blanks are absent
    stakeholders: frozenset[str] = NOBODY
    # Of the latest outcome that ended a visit or the request.
    outcome: str | None = None
    qualifier: str | None = None

    # This visit.
    due: datetime | None = None
    votes: Mapping[str, str] = field(default_factory=dict)  # seat holder → outcome
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # seat holder → who cast that vote for them
    handed: Mapping[str, str] = field(default_factory=dict)  # seat holder → who was handed the seat
    handed_as: Mapping[str, frozenset[str]] = field(default_factory=dict)  # seat holder → the targets that named them
    deadlines: Mapping[str, datetime] = field(default_factory=dict)  # by timed outcome
    reminders: tuple[datetime | None, ...] = ()  # when each of the state's runs next
    parked: frozenset[str] = NOBODY  # timed outcomes that would loop
    wake_at: datetime | None = None  # the next moment at which the clock has something to do

    # Earlier visits.
    rested_in: str | None = None
    sent_from: Mapping[str, str] = field(default_factory=dict)  # what `previous` means in each state that uses it
    deciders: Mapping[str, frozenset[str]] = field(default_factory=dict)  # for each state that a target asks about
    past_voters: frozenset[str] = NOBODY  # seat holders
    stood_in: Mapping[str, Mapping[str, datetime]] = field(default_factory=dict)  # stand-in → seat → their last vote

    def copy(self) -> "Request":
        # Several times faster than dataclasses.replace, and every step does it.
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        return twin
