"""Who may fill an action's seats, and which seats a request waits for."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.definition.compiled import Action, Outcome
from engine.definition.targets import Manager, Requester, Target
from engine.run.moving.routing import offered
from engine.run.request import NOBODY, Data
from engine.run.seats.tally import Tally
from engine.run.situation import Situation

_REQUESTER, _MANAGER = Requester(), Manager()


class Pool:
    """The people eligible for one action, as a large shared set and this request's few exceptions to it.

    Nothing here walks the large set but iteration, so a vote costs the same in a group of any size.
    """

    __slots__ = ("_added", "_asked", "_barred", "_removed", "_shared", "_site_barred", "_situation", "action")

    def __init__(self, situation: Situation, action: Action, changed: Data | None = None) -> None:
        """`changed` is the data after a command's own changes, which only `not_by` reads."""
        request, people = situation.request, situation.people
        self._asked: Callable[[str | None], None] | None = None
        if recorder := situation.recorder:
            situation = situation.unrecorded()
        self.action = action
        self._situation = situation
        self._shared, self._site_barred = people.site_pool(action.site_targets)
        self._added = self._barred = NOBODY
        if on_record := action in people.on_record:
            self._shared = people.on_record[action]
        elif action.request_by:
            self._added = (situation.all_named(action.request_by, request.data) & people.active) - self._site_barred
        if action.request_not_by:
            self._barred = situation.all_named(action.request_not_by, request.data)
            if changed is not None:
                self._barred |= situation.all_named(action.request_not_by, changed)
        self._removed = self._barred
        if not action.own_requests and _REQUESTER not in action.request_by and request.requester in self:
            self._removed |= {request.requester}
        if request.visit.handed and not on_record:
            self._hand_over()
        if recorder:
            self._asked = recorder.pool(situation, action, changed)

    def _hand_over(self) -> None:
        request, people = self._situation.request, self._situation.people
        handed = {seat: to for seat, to in request.visit.handed.items() if self.was_meant_for(seat)}
        manager = people.managers.get(request.requester)
        displaced = {manager} if manager and _MANAGER in self.action.by and not self.was_meant_for(manager) else NOBODY
        heirs = {to for to in handed.values() if not self.bars(to)}
        self._removed |= (displaced | handed.keys()) - heirs
        self._added |= heirs

    def was_meant_for(self, person: str) -> bool:
        """Whether the person would be eligible, were they active and had their seat not been handed on."""
        situation, action = self._situation, self.action
        if person in self._barred or person in self._site_barred:
            return False
        if person == situation.request.requester and not action.own_requests:
            return _REQUESTER in action.request_by
        return any(self.targets_naming(person))

    def targets_naming(self, person: str) -> Iterator[Target]:
        """A seat that is handed on stays as it was then, whoever becomes the manager or leaves a group."""
        request = self._situation.request
        for target in self.action.by:
            holders = [seat for seat, targets in request.visit.handed_as.items() if str(target) in targets]
            is_taken = target == _MANAGER and holders
            if person in holders or (not is_taken and person in self._situation.named(target, request.data)):
                yield target

    def bars(self, person: str) -> bool:
        """Whether the person is excluded even from acting in someone else's seat."""
        situation = self._situation
        is_own = person == situation.request.requester and not self.action.own_requests
        return is_own or person in self._barred or person in self._site_barred or person not in situation.people.active

    def admits(self, seat: str, actor: str) -> bool:
        return seat in self and (actor == seat or not self.bars(actor))

    def __contains__(self, person: object) -> bool:
        if self._asked:
            self._asked(str(person))
        return (person in self._shared or person in self._added) and person not in self._removed

    def __len__(self) -> int:
        if self._asked:
            self._asked(None)
        if not (self._added or self._removed):
            return len(self._shared)
        return len(self._shared) - len(self._removed & self._shared) + len(self._added - self._shared - self._removed)

    def __iter__(self) -> Iterator[str]:
        if self._asked:
            self._asked(None)
        return iter((self._shared | self._added) - self._removed if self._added or self._removed else self._shared)

    @property
    def seats(self) -> int:
        """How many votes it takes."""
        count = self.action.count
        if isinstance(count, int):
            return count
        return max(len(self), 1) if count == "all" else len(self) // 2 + 1


def pools_of(situation: Situation, outcome: Outcome, changed: Data | None = None) -> list[Pool]:
    if len(outcome.actions) == 1:
        return [Pool(situation, outcome.actions[0], changed)]
    return [Pool(situation, action, changed) for action in outcome.actions]


def tallies(situation: Situation) -> dict[Outcome, Tally]:
    """The votes so far for each offered outcome that is decided by votes."""
    return {
        outcome: Tally.of(situation.request.visit, outcome.key, pools_of(situation, outcome))
        for outcome in offered(situation)
        if not outcome.stays
    }


def seats_voted(counts: dict[Outcome, Tally]) -> frozenset[str]:
    return NOBODY.union(*(tally.counted for tally in counts.values()))


class Waiting(NamedTuple):
    """The seats that a request waits for, and the people who can fill them now, stand-ins included."""

    seats: frozenset[str]
    people: frozenset[str]


def waiting(situation: Situation) -> Waiting:
    request = situation.request
    if request.status != "open":
        return Waiting(NOBODY, NOBODY)
    counts = tallies(situation)
    awaited = [tally for outcome, tally in counts.items() if outcome.awaited]
    voted = seats_voted(counts)
    pools = [pool for tally in awaited for pool in tally.pools_with_room()]
    seats = wanted = NOBODY.union(*pools) - voted
    if situation.people.absences or request.visit.stand_ins:
        busy = voted.union(stand_in for seat, stand_in in request.visit.stand_ins.items() if seat in voted)
        wanted = seats.union(_stand_ins(situation, pools, seats)) - busy
    if wanted:
        return Waiting(seats, wanted)
    confirmers = NOBODY.union(*(tally.counted for tally in awaited))
    pools = [pool for tally in awaited for pool in tally.pools]
    return Waiting(seats | confirmers, confirmers.union(_stand_ins(situation, pools, confirmers)))


def _stand_ins(situation: Situation, pools: list[Pool], seats: frozenset[str]) -> Iterator[str]:
    for absence in situation.people.absences:
        is_away = absence.person in seats and absence.covers(situation.now)
        if is_away and any(pool.admits(absence.person, absence.stand_in) for pool in pools):
            yield absence.stand_in


def seats_open_to(situation: Situation, actor: str, pools: list[Pool]) -> list[str]:
    """The seats in which this person may vote: their own first, then those of people they stand in for.

    A stand-in has a seat only while the request waits for it, or to change the vote that they cast in it.
    """
    seats = []
    for pool in pools:
        if actor in pool:
            seats.append(actor)
            break
    if situation.people.absences:
        absent = situation.people.stood_in_for(actor, situation.now)
        admitted = [seat for seat in absent if any(pool.admits(seat, actor) for pool in pools)]
        if admitted and not situation.people.on_record:  # A history may be older than this limit.
            cast_by = situation.request.visit.stand_ins
            cast = (seat for seat in stood_in_this_absence(situation, actor) if cast_by.get(seat) == actor)
            allowed = waiting(situation).seats.union(cast)
            admitted = [seat for seat in admitted if seat in allowed]
        seats += admitted
    return seats


def stood_in_this_absence(situation: Situation, person: str) -> list[str]:
    """The seats in which this person voted as a stand-in, during an absence that still goes on."""
    return [
        seat
        for seat, at in situation.request.stood_in.get(person, {}).items()
        for each in situation.people.absences
        if (each.person, each.stand_in) == (seat, person) and each.covers(at) and each.covers(situation.now)
    ]


def is_eligible(situation: Situation, actor: str, outcome: Outcome, changed: Data | None = None) -> bool:
    pools = pools_of(situation, outcome, changed)
    if outcome.also_by:
        pools.append(Pool(situation, outcome.also_by, changed))
    return bool(seats_open_to(situation, actor, pools))
