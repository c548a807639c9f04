"""Who signed a request, and what else moved it. A vote that was replaced, voided or not counted is left out."""

from collections.abc import Iterator, Sequence

from engine.definition.keys import NEXT_IN_LINE, PREVIOUS
from engine.run.history.events import Edited, Entered, HandedOver, Migrated, Moved, Started, Stopped, Taken, Voted
from engine.run.history.past import Then
from engine.run.request import Request, with_values


def signed_steps(past: Sequence[Then], request: Request) -> list[Then]:
    """The start, votes, interventions, outcomes that were taken automatically, and tracks that were stopped."""
    return [past[number] for number in sorted(_numbers(past, request))]


def undone(past: Sequence[Then]) -> list[Voted]:
    """The votes that passed someone in a line, until a person changed the data that they were for."""
    found: list[Voted] = []
    standing: dict[str, list[Voted]] = {}
    by_level: dict[str, list[Voted]] = {}
    for event, process, state, data in past:
        cast = by_level.setdefault(event.track, [])
        if isinstance(event, Voted):
            cast.append(event)
        elif isinstance(event, Entered):
            if event.option == NEXT_IN_LINE and event.state == state:
                standing.setdefault(state, []).extend(cast)
            elif event.option not in (PREVIOUS, None):
                standing.pop(event.state, None)
            cast.clear()
        elif isinstance(event, Edited) and event.actor:
            for key in list(standing):
                line = process.states[key].line if key in process.states else None
                if line and not line.outlasts(process.fields, data, with_values(data, event.changes)):
                    found += standing.pop(key)
    return found


def _numbers(past: Sequence[Then], request: Request) -> Iterator[int]:
    by_level: dict[str, dict[str, tuple[int, Voted]]] = {}
    voided_before: dict[str, int] = {}
    for number, (event, *_) in enumerate(past):
        latest = by_level.setdefault(event.track, {})
        match event:
            case Voted():
                latest[event.seat] = number, event
            case Edited() | Migrated() if event.voided_votes:
                voided_before |= dict.fromkeys((isinstance(event, Edited) and event.only_in) or by_level, number)
            case Taken(actor=None, preset=False) | Started() | Moved() | HandedOver() | Stopped():
                yield number
        if isinstance(event, Taken | Entered | Stopped):
            for cast, vote in latest.values():
                if isinstance(event, Taken) and vote.outcome == event.outcome:
                    yield from [cast] * bool(event.deciders & {vote.actor, vote.seat})
                elif cast > voided_before.get(event.track, 0):
                    yield cast
            latest.clear()
    for track, latest in by_level.items():
        votes = level.visit.votes if (level := request.level(track)) else {}
        yield from (cast for cast, vote in latest.values() if votes.get(vote.seat) == vote.outcome)
