"""Who signed a request, and what else moved it. A vote that was replaced, voided or not counted is left out."""

from collections.abc import Iterator, Sequence

from engine.run.history.events import Edited, Entered, HandedOver, Migrated, Moved, Started, Taken, Voted
from engine.run.history.past import Then
from engine.run.visit import Visit


def signed_steps(past: Sequence[Then], running: Visit) -> list[Then]:
    """The start, votes, interventions, and outcomes that were taken automatically."""
    return [past[number] for number in sorted(_numbers(past, running))]


def _numbers(past: Sequence[Then], running: Visit) -> Iterator[int]:
    latest: dict[str, tuple[int, Voted]] = {}
    voided_before = 0
    for number, (event, *_) in enumerate(past):
        match event:
            case Voted():
                latest[event.seat] = number, event
            case Edited() | Migrated() if event.voided_votes:
                voided_before = number
            case Taken(actor=None, preset=False) | Started() | Moved() | HandedOver():
                yield number
        if isinstance(event, Taken | Entered):
            for cast, vote in latest.values():
                if isinstance(event, Taken) and vote.outcome == event.outcome:
                    yield from [cast] * bool(event.deciders & {vote.actor, vote.seat})
                elif cast > voided_before:
                    yield cast
            latest.clear()
    yield from (cast for cast, vote in latest.values() if running.votes.get(vote.seat) == vote.outcome)
