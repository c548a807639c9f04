"""What a change of people does to a decision: the same request, held among the people before and after it."""

from collections.abc import Iterator
from math import inf

from engine.definition.compiled import Action, Outcome
from engine.definition.targets import Anyone
from engine.run.moving.routing import is_offered, offered, routes
from engine.run.seats.eligibility import Pool, pools_of, seats_open_to
from engine.run.situation import Situation
from engine.run.standing.waiting import stuck_levels


def _awaited(situation: Situation) -> list[Outcome]:
    return [outcome for outcome in offered(situation) if outcome.awaited and situation.request.status == "open"]


def deciding_pools(situation: Situation) -> Iterator[Pool]:
    """Of the awaited outcomes, with those who may complete one alone. What anyone can decide is nobody's to sway."""
    for visit in situation.running():
        yield from (Pool(visit, action) for action in _deciding_actions(visit))


def _deciding_actions(visit: Situation) -> Iterator[Action]:
    for outcome in _awaited(visit):
        for action in outcome.all_actions:
            if Anyone() not in action.by or not isinstance(action.count, int):
                yield action


def changes_who_decides(before: Situation, after: Situation) -> bool:
    """Whether other people now decide, or it goes another way. Giving it people that it lacked does not count."""
    visits = [visit for visit in before.running() if after.request.level(visit.request.track)]
    return any(_changes_who_decides(visit, after.at(visit.request.track)) for visit in visits)


def _changes_who_decides(before: Situation, after: Situation) -> bool:
    def ways(situation: Situation) -> list[object]:
        return [(outcome, routes(situation, outcome, situation.request.data)) for outcome in _awaited(situation)]

    pools = [(frozenset(Pool(before, each)), frozenset(Pool(after, each))) for each in _deciding_actions(before)]
    if any(was - now for was, now in pools):
        return True
    return (any(now - was for was, now in pools) or ways(before) != ways(after)) and not _lacks_people(before)


def _lacks_people(situation: Situation) -> bool:
    is_short = any(len(pool) < pool.seats for outcome in _awaited(situation) for pool in pools_of(situation, outcome))
    is_split = len(set(situation.request.visit.votes.values())) > 1
    return is_short or (situation.request.track in stuck_levels(situation) and not is_split)


def eases_vote(before: Situation, after: Situation, voter: str, outcome: Outcome) -> bool:
    """Whether the voter has a seat that they had not, or the outcome takes fewer votes."""
    for action in outcome.all_actions:
        was, now = Pool(before, action), Pool(after, action)
        gained = set(seats_open_to(after, voter, [now])).difference(seats_open_to(before, voter, [was]))
        if gained or now.seats < was.seats:
            return True
    return not is_offered(before, outcome)


def eases_by_design(before: list[Situation], after: Situation, voter: str, outcome: Outcome) -> bool:
    """The same, for the request on two versions. A new outcome is held against those that were awaited."""
    return all(
        _votes_needed(after, voter, outcome) < _votes_needed(was, voter, each)
        for was in before
        for each in [each for each in offered(was) if each.key == outcome.key] or _awaited(was)
    )


def _votes_needed(situation: Situation, voter: str, outcome: Outcome) -> float:
    if outcome.also_by and seats_open_to(situation, voter, [Pool(situation, outcome.also_by)]):
        return 1
    pools = pools_of(situation, outcome)
    return sum(pool.seats for pool in pools) if seats_open_to(situation, voter, pools) else inf
