"""Counting the votes for one outcome: who sits in which seat, and which seats are still missing."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from engine.run.visit import Visit

if TYPE_CHECKING:  # A stand-in's eligibility depends on the tally in turn.
    from engine.run.seats.eligibility import Pool


class Tally:
    """Numbered seats take distinct people, so they are filled by a matching. `all` and `majority` just count."""

    def __init__(self, pools: list["Pool"], voters: Collection[str], stand_ins: Mapping[str, str]) -> None:
        self.pools = pools
        self.supporters: list[list[str]] = [[] for _ in pools]
        self.missing = [pool.seats for pool in pools]
        self._seated: dict[str, int] = {}
        if voters:
            self._count(voters, stand_ins)

    @classmethod
    def of(cls, visit: Visit, outcome_key: str, pools: list["Pool"]) -> "Tally":
        return cls(pools, [seat for seat, vote in visit.votes.items() if vote == outcome_key], visit.stand_ins)

    def _count(self, voters: Collection[str], stand_ins: Mapping[str, str]) -> None:
        for index, pool in enumerate(self.pools):
            self.supporters[index] = [seat for seat in voters if pool.admits(seat, stand_ins.get(seat, seat))]
            if isinstance(pool.action.count, int):
                self._fill(index)
            else:
                self.missing[index] = max(0, pool.seats - len(self.supporters[index]))

    def _fill(self, index: int) -> None:
        for person in self.supporters[index]:
            if self.missing[index] and person not in self._seated:
                self._seated[person] = index
                self.missing[index] -= 1
        while self.missing[index] and self._seat_one_more(index, {index}):
            self.missing[index] -= 1

    def _seat_one_more(self, index: int, tried: set[int]) -> bool:
        """Seat a free supporter, or take one from another action that can replace them."""
        for person in self.supporters[index]:
            other = self._seated.get(person)
            if other not in tried:
                if other is not None:
                    tried.add(other)
                if other is None or self._seat_one_more(other, tried):
                    self._seated[person] = index
                    return True
        return False

    @property
    def complete(self) -> bool:
        return not any(self.missing)

    @property
    def counted(self) -> frozenset[str]:
        """The seat holders whose votes count."""
        return frozenset().union(*self.supporters)

    def pools_with_room(self) -> list["Pool"]:
        """Where one more vote would fill a missing seat, at once or by freeing someone for another action."""
        if all(self.missing):
            return self.pools
        roomy = {index for index, missing in enumerate(self.missing) if missing}
        unseen = [index for index in roomy if isinstance(self.pools[index].action.count, int)]
        while unseen:
            for person in self.supporters[unseen.pop()]:
                other = self._seated.get(person)
                if other is not None and other not in roomy:
                    roomy.add(other)
                    unseen.append(other)
        return [self.pools[index] for index in sorted(roomy)]
