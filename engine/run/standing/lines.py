"""A request's approval lines as rows: who has signed and when, whose turn it is, and who follows."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from engine.definition.compiled import State
from engine.definition.keys import fold
from engine.run.history.events import Entered, Event, HandedOver, Taken
from engine.run.situation import Situation

Standing = Literal["signed", "passed_over", "decided", "turn", "follows"]


class LinePlace(NamedTuple):
    """One person's place in a line.

    `signed` passed it on, and `decided` took the request out of the line, by whatever `outcome`. `passed_over` is for a
    turn that the clock or someone else ended. `actor` took the outcome: perhaps a stand-in, and None for the clock.
    """

    person: str
    standing: Standing
    handed_to: str | None = None
    outcome: str | None = None
    actor: str | None = None
    at: datetime | None = None
    note: str = ""


class LineRow(NamedTuple):
    state: State
    is_running: bool
    places: list[LinePlace]


def line_rows(situation: Situation, history: Iterable[Event]) -> list[LineRow]:
    """Of each line that the request has entered."""
    ended, rows = dict(_turns_ended(history)), []
    visits = {visit.request.track: visit for visit in situation.all_running()}
    for key, progress in situation.request.lines.items():
        state = situation.process.states[key]
        situation = visits.get(state.track, situation)
        request = situation.request
        assert state.line
        is_running = key == request.state and request.status == "open"
        left_with = {fold(progress.left_with)} if progress.left_with else set()
        done = (ended[key, name] for name in progress.passed | left_with if (key, name) in ended)
        places = [place for _, place in sorted(done)]
        if left_with and places and places[-1].standing == "signed" and fold(places[-1].person) in left_with:
            places[-1] = places[-1]._replace(standing="decided")
        if is_running:
            places += (LinePlace(name, "turn", request.visit.handed.get(name)) for name in situation.turn())
        if is_running or _may_resume(situation, key):
            listed = frozenset(fold(place.person) for place in places) | progress.passed
            places += (LinePlace(name, "follows") for name in state.line.people(situation, request.data, listed))
        rows.append(LineRow(state, is_running, places))
    return rows


def _may_resume(situation: Situation, key: str) -> bool:
    request = situation.request
    return request.status == "open" and request.sent_from.get(request.state) == key


def _turns_ended(history: Iterable[Event]) -> Iterator[tuple[tuple[str, str], tuple[int, LinePlace]]]:
    """By state and folded name, each with its place in the history."""
    by_level: dict[str, dict[str, str]] = {}
    for number, event in enumerate(history):
        heirs = by_level.setdefault(event.track, {})
        if isinstance(event, Entered):
            heirs.clear()
        elif isinstance(event, HandedOver):
            heirs.update({seat: event.to for seat, heir in heirs.items() if heir == event.seat})
            heirs.setdefault(event.seat, event.to)
        elif isinstance(event, Taken) and (person := event.turn):
            heir = heirs.get(person, person)
            standing: Standing = "signed" if heir in event.deciders else "passed_over"
            how = (event.outcome, event.actor, event.at, event.note)
            yield (
                (event.state, fold(person)),
                (number, LinePlace(person, standing, heir if heir != person else None, *how)),
            )
