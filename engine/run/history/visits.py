"""A request's visits, derived from its events."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from engine.definition.paths import track_of
from engine.run.history.events import DueMoved, DueSet, Entered, Event, Moved, Stopped, Taken, TrackSkipped, TurnChanged


@dataclass(slots=True)
class VisitRecord:
    """What a history says of one visit. A reopened one keeps its `ending` beside the outcome that it was `left_by`."""

    state: str
    began: datetime
    due: datetime | None
    option: str | None  # the path that led here
    ended: datetime | None = None
    ending: Taken | None = None
    left_by: Taken | Moved | None = None
    stopped: bool = False  # with its track

    @property
    def track(self) -> str:
        return track_of(self.state)

    @property
    def last_taken(self) -> Taken | None:
        return self.left_by if isinstance(self.left_by, Taken) else self.ending


def visits(events: Iterable[Event]) -> list[VisitRecord]:
    """Of every level, in the order in which they began."""
    found: list[VisitRecord] = []
    latest: dict[str, VisitRecord] = {}
    for event in events:
        if isinstance(event, Entered):
            ended = None if event.status == "open" else event.at
            visit = latest[event.track] = VisitRecord(event.state, event.at, event.due, event.option, ended)
            found.append(visit)
        elif isinstance(event, DueSet | DueMoved):
            latest[event.track].due = event.due
        elif isinstance(event, TurnChanged | Stopped):
            visit = latest[event.track]
            visit.ended, visit.stopped = event.at, isinstance(event, Stopped)
        elif isinstance(event, TrackSkipped):
            latest.pop(event.track, None)
        elif isinstance(event, Taken | Moved) and event.track in latest:
            visit = latest[event.track]
            visit.ended = event.at
            if isinstance(event, Taken) and event.ends:
                visit.ending = event
            else:
                visit.left_by = event
    return found
