"""A request as the step knows it: all that its future depends on. Its past is in its events."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from engine.definition.fields import FieldValue
from engine.definition.paths import TOP
from engine.definition.spec.scenario import Status
from engine.run.level import Level
from engine.run.line_progress import LineProgress
from engine.run.visit import EMPTY_VISIT, Visit

Data = Mapping[str, FieldValue]
NOBODY: frozenset[str] = frozenset()


@dataclass
class Request:
    """The step changes only its own copy, and replaces collections whole, so every earlier request stays valid.

    `state`, `status`, `visit`, `rested_in` and `since` are the top level's, except in a request seen `at` a track.
    So all that works on one visit works in any level.
    """

    requester: str
    title: str
    state: str
    entity: str | None = None
    url: str = ""
    status: Status = "open"
    data: Data = field(default_factory=dict)  # blanks are absent
    revision: int = 0
    stakeholders: frozenset[str] = NOBODY
    # Of the latest outcome that ended a visit or the request.
    outcome: str | None = None
    qualifier: str | None = None

    visit: Visit = EMPTY_VISIT
    wake_at: datetime | None = None  # the next moment at which the clock has something to do

    # Earlier visits.
    rested_in: str | None = None
    sent_from: Mapping[str, str] = field(default_factory=dict)  # what `previous` means in each state that uses it
    deciders: Mapping[str, frozenset[str]] = field(default_factory=dict)  # for each state that a target asks about
    past_voters: frozenset[str] = NOBODY  # seat holders
    stood_in: Mapping[str, Mapping[str, datetime]] = field(default_factory=dict)  # stand-in → seat → their last vote
    migrated_by: frozenset[str] = NOBODY

    started_on: date | None = None  # in the calendar's zone. It is kept only where a calculation reads it.
    reference: str = ""  # if its process had numbering when it started
    lines: Mapping[str, LineProgress] = field(default_factory=dict)  # for each line's state that it has entered

    levels: Mapping[str, Level] = field(default_factory=dict)  # the tracks of each running holder, by path
    # These two are kept only while there are tracks.
    since: int = 0
    filled_with: Mapping[str, int] = field(default_factory=dict)  # field → revision, where that spared other levels
    # These two are never stored.
    track: str = TOP  # the level that is looked at
    top: Level | None = None  # while that is a track

    @property
    def full_title(self) -> str:
        """With the reference, once. A title may hold it by chance, as part of a longer number."""
        title, reference = self.title, self.reference
        has_it = not reference or (reference in title and re.search(rf"(?<!\d){re.escape(reference)}(?!\d)", title))
        return title if has_it else f"{reference} {title}"

    @property
    def due(self) -> datetime | None:
        return self.visit.due

    @property
    def earliest_due(self) -> datetime | None:
        """Of any level."""
        if not self.levels:
            return self.visit.due
        return min(filter(None, (self.due, *(level.visit.due for level in self.levels.values()))), default=None)

    def level(self, track: str) -> Level | None:
        if track == self.track:
            return Level(self.state, self.status, self.visit, self.rested_in, self.since)
        return self.levels.get(track) if track else self.top

    def running_visits(self) -> list[tuple[str, str, Status, Visit]]:
        """Of a request seen from the top, in no order: track, state, status, visit. Quicker than `at` for each."""
        found = [(TOP, self.state, self.status, self.visit)]
        for track, level in self.levels.items():
            if level.status == "open" and level.state:
                found.append((track, level.state, "open", level.visit))
        return found

    def look_at(self, track: str) -> None:
        left, level = self.level(self.track), self.level(track)
        assert left
        assert level
        if not self.track:
            self.top = left
        elif left != self.levels[self.track]:
            self.levels = {**self.levels, self.track: left}
        self.state, self.visit, self.rested_in, self.since = level.state, level.visit, level.rested_in, level.since
        self.status = "cancelled" if level.status == "skipped" else level.status
        self.track, self.top = track, self.top if track else None

    def at(self, track: str) -> "Request":
        if track == self.track:
            return self
        twin = self.copy()
        twin.look_at(track)
        return twin

    def copy(self) -> "Request":
        # Several times faster than dataclasses.replace, and every step does it.
        twin = object.__new__(type(self))
        twin.__dict__ = {**self.__dict__}  # Attributes are slower to reach in what `copy()` gives.
        return twin


def with_values(data: Data, values: Mapping[str, FieldValue | None]) -> Data:
    return {key: value for key, value in {**data, **values}.items() if value is not None}
