"""What a step did, in order. A request's history is its events."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, TypedDict

from engine.definition.fields import FieldValue
from engine.definition.paths import TOP
from engine.definition.spec.scenario import Status

# Who, while the request was open, changed people or migrated it so that this vote could be cast or fewer are needed.
Intervention = Literal["by_voter", "by_requester", "by_earlier_voter"]

MAX_ELIGIBLE_NAMED = 50


class Eligible(TypedDict):
    """Who could vote for one action. Of more than `MAX_ELIGIBLE_NAMED`, `people` has only those who did."""

    action: str
    takes: int | Literal["all", "majority", "alone"]
    count: int
    people: tuple[str, ...]


@dataclass(slots=True)
class Event:
    at: datetime
    track: str = field(default=TOP, kw_only=True)  # the level in which it happened


@dataclass(slots=True)
class Started(Event):
    actor: str
    title: str
    data: Mapping[str, FieldValue]
    reference: str = ""


@dataclass(slots=True)
class Entered(Event):
    """A visit began. `option` is the path that led here, if one did."""

    state: str
    status: Status
    due: datetime | None
    option: str | None


@dataclass(slots=True)
class DueSet(Event):
    """The mover gave this visit its due date."""

    due: datetime


@dataclass(slots=True)
class DueMoved(Event):
    """The date that this visit's deadline is counted from has changed."""

    due: datetime | None


@dataclass(slots=True)
class Voted(Event):
    """`seat` differs from `actor` when a stand-in voted."""

    actor: str
    seat: str
    outcome: str
    next: str | None
    qualifier: str | None
    note: str
    intervention: Intervention | None = None


@dataclass(slots=True)
class Stayed(Event):
    actor: str
    seat: str
    outcome: str
    qualifier: str | None
    note: str
    intervention: Intervention | None = None


@dataclass(slots=True)
class Taken(Event):
    """An outcome completed. It closed its level if it `ends`, and otherwise left the state."""

    state: str
    outcome: str
    qualifier: str | None
    note: str
    actor: str | None  # None for the clock and for a preset ending
    deciders: frozenset[str]
    ends: Status | None
    preset: bool = False
    eligible: tuple[Eligible, ...] = ()
    turn: str | None = None  # whose turn it ended, in a line


@dataclass(slots=True)
class TrackSkipped(Event):
    """It is disabled, or its `when` was false."""


@dataclass(slots=True)
class Stopped(Event):
    """A track was still open when its holder's visit ended."""

    state: str


@dataclass(slots=True)
class TurnChanged(Event):
    """A change of data gave the turn to someone else, and so ended the visit."""

    to: str


@dataclass(slots=True)
class Edited(Event):
    """A real change of data. `actor` is None when an activity made it."""

    actor: str | None
    changes: Mapping[str, FieldValue | None]
    voided_votes: int
    only_in: tuple[str, ...] = ()  # the levels whose votes it voided, if it spared the others


@dataclass(slots=True)
class Reminded(Event):
    number: int


@dataclass(slots=True)
class Ran(Event):
    """An activity ran. Those that say more are the classes below."""

    activity: str


@dataclass(slots=True)
class Noted(Ran):
    text: str


@dataclass(slots=True)
class NotSet(Ran):
    """A `set_field` left its field as it was, because the value does not fit."""

    field: str
    value: str
    reason: str


@dataclass(slots=True)
class Email(Ran):
    to: frozenset[str]
    subject: str
    text: str
    addresses: frozenset[str] = frozenset()  # outside the site. They are kept apart: a user's name may look like one.
    # If it quotes a restricted field: the words for each placeholder, so that it can be worded for each reader.
    quoted: Mapping[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Webhook(Ran):
    endpoint: str
    payload: Mapping[str, Any]


@dataclass(slots=True)
class StakeholdersChanged(Event):
    actor: str | None
    added: frozenset[str]
    removed: frozenset[str]


@dataclass(slots=True)
class HandedOver(Event):
    actor: str
    seat: str
    to: str
    note: str


@dataclass(slots=True)
class Moved(Event):
    actor: str
    state: str
    note: str


@dataclass(slots=True)
class Parked(Event):
    outcome: str


@dataclass(slots=True)
class Commented(Event):
    actor: str
    text: str


@dataclass(slots=True)
class GainedView(Event):
    """Someone first saw the request who could not have, but for a change of people that they made.

    It is the one event that the step does not give, since it changes nothing.
    """

    actor: str


@dataclass(slots=True)
class Migrated(Event):
    """`states` says what took the place of removed states. `data` is the request's, in the new version's types."""

    actor: str
    from_version: int
    to_version: int
    states: Mapping[str, str]
    data: Mapping[str, FieldValue]
    voided_votes: int
    note: str
    previous: Mapping[str, str] = field(default_factory=dict)  # where `previous` now leads, in place of removed states


# What the step leaves for its driver to show or to send.
Effect = Email | Webhook
