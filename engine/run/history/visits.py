"""A request's visits, derived from its events."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from engine.run.history.events import DueMoved, DueSet, Entered, Event, Moved, Taken, TurnChanged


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

    @property
    def last_taken(self) -> Taken | None:
        return self.left_by if isinstance(self.left_by, Taken) else self.ending


def visits(events: Iterable[Event]) -> list[VisitRecord]:
    found: list[VisitRecord] = []
    for event in events:
        if isinstance(event, Entered):
            found.append(VisitRecord(event.state, event.at, event.due, event.option))
            if event.status != "open":
                found[-1].ended = event.at
        elif isinstance(event, DueSet | DueMoved):
            found[-1].due = event.due
        elif isinstance(event, TurnChanged):
            found[-1].ended = event.at
        elif isinstance(event, Taken | Moved):
            found[-1].ended = event.at
            if isinstance(event, Taken) and event.ends:
                found[-1].ending = event
            else:
                found[-1].left_by = event
    return found
