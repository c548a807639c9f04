"""Where a request stands: whom it waits for, whether it is stuck, and who may see it."""

from engine.definition.compiled import Outcome
from engine.definition.paths import track_of
from engine.run.moving.routing import clock_could_take, is_offered, live_outcomes, offered
from engine.run.request import NOBODY
from engine.run.seats.eligibility import (
    Pool,
    is_eligible,
    pools_of,
    seats_voted,
    stood_in_this_absence,
    tallies,
    waiting,
)
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.run.standing.dead_ends import dead_end
from engine.run.standing.help_to_come import holds_an_open_track, may_be_helped


def waiting_for(situation: Situation) -> frozenset[str]:
    """In this level and the tracks within it."""
    if not situation.request.levels:
        return waiting(situation).people
    return NOBODY.union(*(waiting(visit).people for visit in situation.running()))


def is_stuck(situation: Situation) -> bool:
    return bool(stuck_levels(situation)) if situation.request.levels else _cannot_go_on(situation)


def stuck_levels(situation: Situation) -> list[str]:
    """Of the whole request. A track with no start is stuck in its holder."""
    visits = situation.all_running()
    halted = [visit for visit in visits if _cannot_go_on(visit)]
    moving = [visit for visit in visits if visit not in halted]
    stuck = [each.request.track for each in halted if _is_parked(each) or not (moving and may_be_helped(each, moving))]
    unstarted = (path for path, level in situation.request.levels.items() if level.status == "open" and not level.state)
    return list(dict.fromkeys((*stuck, *map(track_of, unstarted))))


def _is_parked(situation: Situation) -> bool:
    parked = situation.request.visit.parked
    return bool(parked) and not parked.isdisjoint(live_outcomes(situation))


def _cannot_go_on(situation: Situation) -> bool:
    request = situation.request
    if _is_parked(situation):
        return True
    if request.status != "open":
        return False
    counts = tallies(situation)
    voted = seats_voted(counts)
    if awaited := [outcome for outcome in counts if outcome.awaited]:
        return not any(_could_complete(situation, counts[o], voted) and not dead_end(situation, o) for o in awaited)
    if request.levels and holds_an_open_track(situation):
        return False
    return not any(_is_left(situation, o) for o in live_outcomes(situation).values() if not o.everywhere)


def _could_complete(situation: Situation, tally: Tally, voted: frozenset[str]) -> bool:
    seats = sum(pool.seats for pool in tally.pools)
    if all(len(pool) - len(voted) >= seats for pool in tally.pools):  # Spares a walk through large groups.
        return True
    supporters = tally.counted
    stand_ins = {seat: person for seat, person in situation.request.visit.stand_ins.items() if seat in supporters}
    return Tally(tally.pools, supporters | (NOBODY.union(*tally.pools) - voted), stand_ins).complete


def _is_left(situation: Situation, outcome: Outcome) -> bool:
    """Whether somebody, or the clock, can still take an outcome that is not awaited."""
    deadline, wake_at = situation.request.visit.deadlines.get(outcome.key), situation.request.wake_at
    # Compared with the next waking, not with now, because the worker may be late.
    if deadline and wake_at and deadline >= wake_at and clock_could_take(situation, outcome)[0]:
        return True
    if not is_offered(situation, outcome) or dead_end(situation, outcome):
        return False
    pools = pools_of(situation, outcome)
    alone = outcome.also_by and len(Pool(situation, outcome.also_by))
    return bool(alone) or Tally(pools, NOBODY.union(*pools), {}).complete


def is_visible(situation: Situation, person: str) -> bool:
    request, people = situation.request, situation.people
    if person not in people.active:
        return False
    return (
        person == request.requester
        or person in people.admins
        or person in request.stakeholders
        or person in request.past_voters
        or any(person in visit.request.visit.votes for visit in situation.all_running())
        or bool(stood_in_this_absence(situation, person))
        or any(person in situation.named(target, request.data) for target in situation.process.visible_to)
        or any(is_eligible(visit, person, outcome) for visit in situation.all_running() for outcome in offered(visit))
    )
