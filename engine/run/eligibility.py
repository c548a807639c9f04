"""Who may fill an action's seats."""

from collections.abc import Iterator

from engine.definition.compiled import Action, Outcome
from engine.definition.targets import Target
from engine.run.request import NOBODY, Data
from engine.run.situation import Situation

_REQUESTER = Target("requester")


class Pool:
    """The people eligible for one action, as a large shared set and this request's few exceptions to it.

    Nothing here walks the large set but iteration, so a vote costs the same in a group of any size.
    """

    __slots__ = ("_added", "_barred", "_removed", "_shared", "_site_barred", "_situation", "action")

    def __init__(self, situation: Situation, action: Action, changed: Data | None = None) -> None:
        """`changed` is the data after a command's own changes, which only `not_by` reads."""
        request, people = situation.request, situation.people
        self.action = action
        self._situation = situation
        self._shared, self._site_barred = people.site_pool(action.site_targets)
        self._added = self._barred = NOBODY
        if action.request_by:
            self._added = (situation.all_named(action.request_by, request.data) & people.active) - self._site_barred
        if action.request_not_by:
            self._barred = situation.all_named(action.request_not_by, request.data)
            if changed is not None:
                self._barred |= situation.all_named(action.request_not_by, changed)
        self._removed = self._barred
        if not action.own_requests and _REQUESTER not in action.request_by and request.requester in self:
            self._removed |= {request.requester}
        if request.handed:
            self._hand_over()

    def _hand_over(self) -> None:
        handed = {seat: to for seat, to in self._situation.request.handed.items() if self.was_meant_for(seat)}
        self._removed = self._removed.union(handed)
        self._added = self._added.union(to for to in handed.values() if not self.bars(to))

    def was_meant_for(self, person: str) -> bool:
        """Whether the person would be eligible, were they active and had their seat not been handed on."""
        situation, action = self._situation, self.action
        if person in self._barred or person in self._site_barred:
            return False
        if person == situation.request.requester and not action.own_requests:
            return _REQUESTER in action.request_by
        return any(person in situation.named(target, situation.request.data) for target in action.by)

    def bars(self, person: str) -> bool:
        """Whether the person is excluded even from acting in someone else's seat."""
        situation = self._situation
        is_own = person == situation.request.requester and not self.action.own_requests
        return is_own or person in self._barred or person in self._site_barred or person not in situation.people.active

    def admits(self, seat: str, actor: str) -> bool:
        return seat in self and (actor == seat or not self.bars(actor))

    def __contains__(self, person: object) -> bool:
        return (person in self._shared or person in self._added) and person not in self._removed

    def __len__(self) -> int:
        return len(self._shared) - len(self._removed & self._shared) + len(self._added - self._shared - self._removed)

    def __iter__(self) -> Iterator[str]:
        return iter((self._shared | self._added) - self._removed)

    @property
    def seats(self) -> int:
        """How many votes it takes."""
        count = self.action.count
        if isinstance(count, int):
            return count
        return max(len(self), 1) if count == "all" else len(self) // 2 + 1


def pools_of(situation: Situation, outcome: Outcome, changed: Data | None = None) -> list[Pool]:
    return [Pool(situation, action, changed) for action in outcome.actions]


def seats_open_to(situation: Situation, actor: str, pools: list[Pool]) -> list[str]:
    """The seats in which this person may vote: their own first, then those of people they stand in for."""
    seats = []
    for pool in pools:
        if actor in pool:
            seats.append(actor)
            break
    if situation.people.absences:
        absent = situation.people.stood_in_for(actor, situation.now)
        seats += (seat for seat in absent if any(pool.admits(seat, actor) for pool in pools))
    return seats


def is_eligible(situation: Situation, actor: str, outcome: Outcome, changed: Data | None = None) -> bool:
    pools = pools_of(situation, outcome, changed)
    if outcome.also_by:
        pools.append(Pool(situation, outcome.also_by, changed))
    return bool(seats_open_to(situation, actor, pools))
