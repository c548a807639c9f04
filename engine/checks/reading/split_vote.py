"""Everyone can have voted with no outcome complete."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from engine.checks.finding import Finding
from engine.checks.support.staffing import Staffing
from engine.definition.compiled import Action, Outcome
from engine.definition.spec.places import Place
from engine.messages import list_of, say
from engine.run.request import NOBODY
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.situation import Situation
from engine.scenarios.covering.parts import enabled_states

MAX_RIVALS = 6
MAX_WAYS_TO_FALL_SHORT = 200


def findings(staffing: Staffing) -> Iterator[Finding]:
    sound: set[tuple[tuple[Action, ...], ...]] = set()
    for state in enabled_states(staffing.process):
        rivals = [outcome for outcome in state.while_open.values() if _takes_several(outcome)][:MAX_RIVALS]
        if len(rivals) < 2:
            continue
        awaited = [outcome for outcome in state.while_open.values() if outcome.awaited]
        key = tuple(outcome.actions for outcome in (*rivals, *awaited))
        if key in sound:
            continue
        requesters = staffing.requesters(action for outcome in rivals for action in outcome.actions)
        if any(_can_split(staffing.situation(name, state), rivals, awaited) for name in requesters):
            message = say(
                "In %(state)s the votes can be split between %(outcomes)s, so that everyone has voted and nothing "
                "is decided until somebody changes their vote.",
                state=state.label,
                outcomes=list_of(outcome.label for outcome in rivals),
            )
            fix = say("Let one of those outcomes take fewer votes, or add an outcome for someone else to decide.")
            yield Finding("split_vote", "warning", Place("state", state.key), message, fix)
        else:
            sound.add(key)


def _takes_several(outcome: Outcome) -> bool:
    return len(outcome.actions) > 1 or any(action.count != 1 for action in outcome.actions)


def _can_split(situation: Situation, rivals: list[Outcome], awaited: list[Outcome]) -> bool:
    ballots = [pools_of(situation, outcome) for outcome in rivals]
    ballots = [pools for pools in ballots if all(len(pool) >= pool.seats for pool in pools)]
    electorates = [NOBODY.union(*pools) for pools in ballots]
    everyone = NOBODY.union(*electorates)
    # Whoever is waited for and can vote for nothing else settles the matter with that vote.
    others = (pool for outcome in awaited if outcome not in rivals for pool in pools_of(situation, outcome))
    if len(ballots) < 2 or not all(everyone.issuperset(pool) for pool in others):
        return False
    ways = islice(product(*ballots), MAX_WAYS_TO_FALL_SHORT)
    return any(_all_fall_short(short, electorates) for short in ways)


def _all_fall_short(short: tuple[Pool, ...], electorates: list[frozenset[str]]) -> bool:
    """Whether every vote can be placed with each of these pools a seat short. This is Hall's marriage condition."""
    harmless = NOBODY.union(*(voters.difference(pool) for pool, voters in zip(short, electorates, strict=True)))
    voters = NOBODY.union(*electorates) - harmless
    numbers = range(len(short))
    return all(
        len(voters.difference(*(electorates[n] for n in numbers if n not in some)))
        <= sum(short[n].seats - 1 for n in some)
        for size in numbers
        for some in combinations(numbers, size + 1)
    )
