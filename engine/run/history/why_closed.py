"""Why a request closed."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.run.history.events import Event, Moved, Taken


class Ending(NamedTuple):
    """The outcome is empty if an admin moved the request to where it closed."""

    outcome: str = ""
    qualifier: str = ""

    @classmethod
    def read(cls, text: str | None) -> "Ending":
        return cls(*text.split(".", 1)) if text else cls()

    def __str__(self) -> str:
        return f"{self.outcome}.{self.qualifier}"


def ending_of(events: Sequence[Event]) -> Ending:
    """The last move among events that close a request. A preset ending has the qualifier of the decision before it."""
    moves = [event for event in events if isinstance(event, Taken | Moved) and not event.track]
    if not moves or not isinstance(last := moves[-1], Taken):
        return Ending()
    decided = moves[-2] if last.preset else last
    return Ending(last.outcome, (isinstance(decided, Taken) and decided.qualifier) or "")
