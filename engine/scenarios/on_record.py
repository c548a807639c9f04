"""Who was eligible for a recorded decision, by what its history says."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from engine.definition.compiled import Action, Outcome
from engine.run.events import Eligible, Event, Stayed, Taken, Voted
from engine.run.request import NOBODY, Request

OnRecord = dict[Action, frozenset[str]]


def _record_in(events: Sequence[Event]) -> tuple[Eligible, ...]:
    """Empty if no vote completed an outcome, or if the history is older than such records."""
    return next((event.eligible for event in events if isinstance(event, Taken) and event.eligible), ())


def eligible_by(outcome: Outcome, request: Request, events: Sequence[Event]) -> Iterator[OnRecord]:
    """One answer if there is a record. A vote that completed nothing only shows that others were still awaited."""
    nobody_alone = {outcome.also_by: NOBODY} if outcome.also_by else {}
    if record := _record_in(events):
        actions = filter(None, (*outcome.actions, outcome.also_by))
        yield nobody_alone | {
            action: _unnamed(each["count"] - len(each["people"])).union(each["people"])
            for action, each in zip(actions, record, strict=False)
        }
    elif not any(isinstance(event, Taken) and event.actor for event in events):
        seats = {event.seat for event in events if isinstance(event, Voted | Stayed)}
        for voters in (seats.union(request.votes), seats):
            yield nobody_alone | dict.fromkeys(outcome.actions, _unnamed(len(voters) + 1) | voters)


@lru_cache(maxsize=8)
def _unnamed(count: int) -> frozenset[str]:
    """No user can have these names."""
    return frozenset(f"\0{number}" for number in range(count))
