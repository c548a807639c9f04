"""Where the top level, or one track, stands."""

from msgspec import Struct

from engine.definition.spec.scenario import TrackStatus
from engine.run.visit import EMPTY_VISIT, Visit


class Level(Struct, frozen=True, gc=False):
    state: str = ""  # empty if it was skipped, or has no start
    status: TrackStatus = "open"
    visit: Visit = EMPTY_VISIT
    rested_in: str | None = None
    since: int = 0  # the revision with which its visit began or its votes were last voided

    @property
    def is_running(self) -> bool:
        return self.status == "open" and bool(self.state)
