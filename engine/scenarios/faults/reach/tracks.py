"""A fault in whether a track starts."""

from collections.abc import Iterable

from engine.run.history.events import Entered, Parked
from engine.scenarios.faults.reach.anywhere import Reach
from engine.scenarios.faults.suite import Check, Spot


class InATrack(Reach):
    """That is settled as its holder is entered."""

    def spots(self) -> Iterable[Spot]:
        return self._suite.passing(self._holder)

    @property
    def _holder(self) -> str:
        return self._process.tracks[self._fault.place.key].holder

    def may_change(self, spot: Spot) -> bool:
        holder = self._holder
        return any(type(e) is Parked or (type(e) is Entered and e.state == holder) for e in spot.run.latest)

    def may_fail(self, spot: Spot, check: Check) -> bool:
        return any(s.refused == "automatic_loop" or (s.expect and s.expect.stuck is not None) for s in check)
