"""Where a request stands: whom it waits for, whether it is stuck, and who may see it."""

from engine.definition.compiled import Outcome
from engine.run.conditions import holds
from engine.run.eligibility import Pool, is_eligible, pools_of
from engine.run.request import NOBODY
from engine.run.routing import Route, is_offered, live_outcomes, offered, routes
from engine.run.situation import Situation
from engine.run.tally import Tally


def tallies(situation: Situation) -> dict[Outcome, Tally]:
    """The votes so far for each offered outcome that is decided by votes."""
    return {
        outcome: Tally.of(situation.request, outcome.key, pools_of(situation, outcome))
        for outcome in offered(situation)
        if not outcome.stays
    }


def _seats_voted(counts: dict[Outcome, Tally]) -> frozenset[str]:
    return NOBODY.union(*(tally.counted for tally in counts.values()))


def waiting_for(situation: Situation) -> frozenset[str]:
    request = situation.request
    if request.status != "open":
        return NOBODY
    counts = tallies(situation)
    awaited = [tally for outcome, tally in counts.items() if outcome.awaited]
    voted = _seats_voted(counts)
    busy = voted.union(stand_in for seat, stand_in in request.stand_ins.items() if seat in voted)
    pools = [pool for tally in awaited for pool in tally.pools_with_room()]
    stand_ins = (stand_in for seat, stand_in in _stand_ins(situation, pools) if seat not in voted)
    wanted = NOBODY.union(*pools, stand_ins) - busy
    if wanted:
        return wanted
    confirmers = NOBODY.union(*(tally.counted for tally in awaited))
    pools = [pool for tally in awaited for pool in tally.pools]
    return confirmers.union(stand_in for seat, stand_in in _stand_ins(situation, pools) if seat in confirmers)


def _stand_ins(situation: Situation, pools: list[Pool]) -> list[tuple[str, str]]:
    """Each absent person in these pools, with the stand-in who may vote for them now."""
    return [
        (absence.person, absence.stand_in)
        for absence in situation.people.absences
        if absence.covers(situation.now) and any(pool.admits(absence.person, absence.stand_in) for pool in pools)
    ]


def is_stuck(situation: Situation) -> bool:
    request = situation.request
    if request.parked and not request.parked.isdisjoint(live_outcomes(situation)):
        return True
    if request.status != "open":
        return False
    counts = tallies(situation)
    voted = _seats_voted(counts)
    awaited = [tally for outcome, tally in counts.items() if outcome.awaited]
    if awaited:
        return not any(_could_complete(situation, tally, voted) for tally in awaited)
    return not any(_is_left(situation, o) for o in live_outcomes(situation).values() if not o.everywhere)


def _could_complete(situation: Situation, tally: Tally, voted: frozenset[str]) -> bool:
    seats = sum(pool.seats for pool in tally.pools)
    if all(len(pool) - len(voted) >= seats for pool in tally.pools):  # Spares a walk through large groups.
        return True
    supporters = tally.counted
    stand_ins = {seat: person for seat, person in situation.request.stand_ins.items() if seat in supporters}
    return Tally(tally.pools, supporters | (NOBODY.union(*tally.pools) - voted), stand_ins).complete


def _is_left(situation: Situation, outcome: Outcome) -> bool:
    """Whether somebody, or the clock, can still take an outcome that is not awaited."""
    deadline, wake_at = situation.request.deadlines.get(outcome.key), situation.request.wake_at
    # Compared with the next waking, not with now, because the worker may be late.
    if deadline and wake_at and deadline >= wake_at and clock_could_take(situation, outcome)[0]:
        return True
    if not is_offered(situation, outcome):
        return False
    pools = pools_of(situation, outcome)
    alone = outcome.also_by and len(Pool(situation, outcome.also_by))
    return bool(alone) or Tally(pools, NOBODY.union(*pools), {}).complete


def clock_could_take(situation: Situation, outcome: Outcome) -> tuple[bool, Route | None]:
    """Whether the clock would take a timed outcome with today's data, and by which route."""
    data = situation.request.data
    if holds(situation, outcome.when, data) is not True:
        return False, None
    usable, _ = routes(situation, outcome, data)
    return bool(usable or outcome.ends), usable[0] if usable else None


def is_visible(situation: Situation, person: str) -> bool:
    request, people = situation.request, situation.people
    if person not in people.active:
        return False
    return (
        person == request.requester
        or person in people.admins
        or person in request.stakeholders
        or person in request.past_voters
        or person in request.votes
        or person in request.stand_ins.values()
        or any(person in situation.named(target, request.data) for target in situation.process.visible_to)
        or any(is_eligible(situation, person, outcome) for outcome in offered(situation))
    )
