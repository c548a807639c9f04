"""Who was eligible for a recorded decision, by what its history says."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from engine.definition.compiled import Action, Outcome
from engine.run.history.events import Event, Stayed, Taken, Voted
from engine.run.request import NOBODY, Request

OnRecord = dict[Action, frozenset[str]]


def eligible_by(outcome: Outcome, request: Request, events: Sequence[Event]) -> Iterator[OnRecord]:
    """One answer if there is a record. A vote that completed nothing only shows that others were still awaited."""
    nobody_alone = {outcome.also_by: NOBODY} if outcome.also_by else {}
    vote = next(event for event in events if isinstance(event, Voted | Stayed))
    taken = next((event for event in events if isinstance(event, Taken) and event.actor), None)
    voters = frozenset((vote.seat, *request.visit.votes))
    if taken is None:
        for seats in (voters, {vote.seat}):
            yield nobody_alone | dict.fromkeys(outcome.actions, _unnamed(len(seats) + 1) | seats)
    elif taken.eligible:
        yield nobody_alone | {
            action: _unnamed(each["count"] - len(each["people"])).union(each["people"])
            for action, each in zip(outcome.all_actions, taken.eligible, strict=False)
        }
    elif vote.seat != vote.actor:  # It is older than the records, and a stand-in could then do more.
        yield dict.fromkeys(outcome.all_actions, voters & taken.deciders)


@lru_cache(maxsize=8)
def _unnamed(count: int) -> frozenset[str]:
    """No user can have these names."""
    return frozenset(f"\0{number}" for number in range(count))
