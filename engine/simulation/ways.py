"""The ways on from a visit: how likely each is, and whose votes it needs."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from engine.definition.compiled import Outcome
from engine.definition.keys import fold
from engine.definition.paths import key_of
from engine.run.moving.routing import is_offered, routes
from engine.run.request import NOBODY
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.simulation.pace import Pace

ONWARD = 6  # times as likely as another awaited outcome

T = TypeVar("T")


class Lots(NamedTuple, Generic[T]):
    """Things to draw from, each with the share of all up to it."""

    things: Sequence[T]
    bounds: list[float]


def lots_of(shares: dict[T, float]) -> Lots[T]:
    shares = {thing: share for thing, share in shares.items() if share}
    total = sum(shares.values())
    return Lots(list(shares), [each / total for each in accumulate(shares.values())][:-1])


def usual_shares(outcomes: Sequence[Outcome]) -> dict[Outcome, float]:
    """Where no type says which outcomes lead on, as in a process from a table, the first is taken to."""
    awaited = [outcome for outcome in outcomes if outcome.awaited]
    onward = [outcome for outcome in awaited if outcome.type in ("approve", "resolve")]
    onward = onward or [outcome for outcome in awaited if not outcome.type][:1]
    left = [each for each in outcomes if not each.actions][:1] or [each for each in outcomes if not each.everywhere]
    return {each: ONWARD if each in onward else 1 for each in awaited or left if awaited or not each.stays}


class Seat(NamedTuple):
    """A vote that is needed: by whichever of the staff is free first, or else by the `other` person."""

    staff: frozenset[str]
    other: str = ""


class Way(NamedTuple):
    """An outcome, and the state to name if its decider must choose. It has no seats if it is left to the clock."""

    outcome: Outcome
    path: str | None
    seats: tuple[Seat, ...]


def ways_on(here: Situation, pace: Pace, staff: frozenset[str], without: frozenset[Outcome]) -> Lots[Way]:
    visit, seats = here.request.visit, dict[Outcome, tuple[Seat, ...]]()
    for outcome in here.state.while_open.values():
        if outcome in without:
            continue
        if is_offered(here, outcome) and (found := _seats(here, outcome, staff)):
            seats[outcome] = found
        elif outcome.key in visit.deadlines and (here.state.tracks or visit.deadlines[outcome.key] > here.now):
            seats[outcome] = ()
    shares = {outcome: pace.outcomes.get(outcome.key, 0) for outcome in seats}
    if not any(shares.values()):
        shares = usual_shares([each for each in seats if each.key not in pace.outcomes])
    ways = {
        Way(outcome, path, seats[outcome]): share * part
        for outcome, share in shares.items()
        for path, part in _paths(here, outcome, pace).items()
    }
    return lots_of(ways)


def _paths(here: Situation, outcome: Outcome, pace: Pace) -> dict[str | None, float]:
    usable = routes(here, outcome, here.request.data)[0] if len(outcome.options) > 1 else []
    shares: dict[str | None, float] = {each.destination: pace.next.get(fold(key_of(each.state)), 0) for each in usable}
    total = sum(shares.values())
    return {path: share / total if total else 1 / len(shares) for path, share in shares.items()} or {None: 1}


def _seats(here: Situation, outcome: Outcome, all_staff: frozenset[str]) -> tuple[Seat, ...]:
    """None if there are too few people. Where every vote is in and nothing moved, someone confirms theirs."""
    tally, seats = Tally.of(here.request.visit, outcome.key, pools_of(here, outcome)), list[Seat]()
    used = set(tally.counted)
    if len(tally.pools) > 1 and not Tally(tally.pools, NOBODY.union(*tally.pools), {}).complete:
        return ()
    for pool, missing in zip(tally.pools, tally.missing, strict=True):
        staff, others = _candidates(pool, frozenset(pool) - used, all_staff)
        if len(staff) + len(others) < missing:
            return ()
        others = others[: max(missing - len(staff), 0)]
        used.update(others)
        seats += [Seat(staff)] * (missing - len(others)) + [Seat(NOBODY, name) for name in others]
    return tuple(seats) or (Seat(NOBODY, min(tally.counted)),)


def _candidates(pool: Pool, people: frozenset[str], staff: frozenset[str]) -> tuple[frozenset[str], list[str]]:
    """What anyone may do is not left to the staff."""
    others = sorted(people - staff)
    is_for_staff = not others or any(target.group or target.user for target in pool.action.by)
    return people & staff if is_for_staff else NOBODY, others
