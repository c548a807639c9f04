"""A design and its requests with the clock taken out, and what makes two such requests alike.

A timer has either passed or is far off. When it really runs out is for whoever keeps the time to say.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace as but
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from engine.definition.compiled import Process, Reminder, State
from engine.definition.keys import KeyMap
from engine.definition.paths import TOP
from engine.definition.time.calendar import Calendar
from engine.definition.time.due_dates import DueDate
from engine.run.moving.conditions import answer_of
from engine.run.request import NOBODY, Request
from engine.run.situation import Situation
from engine.run.visit import Visit
from engine.simulation.forms import field_tests

_PASSED, _FAR_OFF = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)


class Timeless:
    def __init__(self, process: Process) -> None:
        self.passed: frozenset[str] = NOBODY  # the states whose date the step is told has passed
        self.asked: dict[str, None] = {}  # those that it asked about
        states = {key: self._without_clock(state) for key, state in process.states.items()}
        tracks = {key: but(each, start=each.start and states[each.start.key]) for key, each in process.tracks.items()}
        for state in states.values():
            state.tracks = tuple(tracks[each.key] for each in state.tracks)
        starts = KeyMap({key: states[key] for key in process.starts})
        self.process = but(process, states=KeyMap(states), tracks=KeyMap(tracks), starts=starts)
        self._tests = list(field_tests(process))
        per = {key for keys in process.per.values() for key in keys}
        self._naming = [key for key, field in process.fields.items() if field.names_people or key in per]

    def _without_clock(self, state: State) -> State:
        timeless = self

        class Asking(DueDate):
            def moment(self, calendar: Calendar, value: object) -> datetime | None:
                if super().moment(calendar, value) is None:
                    return None
                timeless.asked[state.key] = None
                return _PASSED if state.key in timeless.passed else _FAR_OFF

        reminders = tuple(
            Reminder(each.after if each.after and not each.after.amount else None, None, None, each.run)
            for each in state.reminders
        )
        return but(state, due_date=state.due_date and Asking(*state.due_date), reminders=reminders)

    def likeness(self, situation: Situation) -> Hashable:
        """Of a request `at_rest`. Until its data changes, the step reads no more of that than is here."""
        request, data = situation.request, situation.request.data
        answers = [answer_of(situation, test, data) for test in self._tests]
        return _frozen({**vars(request), "data": (frozenset(data), answers, [data.get(key) for key in self._naming])})


def at_rest(request: Request, now: datetime) -> Request:
    """Without what only tells of its past. No simulated command names a revision."""

    def timeless(visit: Visit) -> Visit:
        deadlines = {key: _PASSED if moment <= now else _FAR_OFF for key, moment in visit.deadlines.items()}
        return replace(visit, due=None, deadlines=deadlines)

    rest = request.copy()
    rest.visit, rest.wake_at = timeless(request.visit), None
    rest.levels = {key: replace(each, since=0, visit=timeless(each.visit)) for key, each in request.levels.items()}
    rest.revision, rest.since, rest.filled_with, rest.past_voters = 0, 0, {}, NOBODY
    rest.title, rest.reference, rest.outcome, rest.qualifier = "", "", None, None
    return rest


def with_timers_run_out(request: Request, timers: Iterable[tuple[str, str | int]], now: datetime) -> Request:
    """Each is a level, with the key of an outcome or the number of a reminder."""
    request = request.copy()
    for level, key in timers:
        request.look_at(level)
        if isinstance(key, int):
            request.visit = request.visit.with_reminder(key, _PASSED)
        else:
            request.visit = replace(request.visit, deadlines={**request.visit.deadlines, key: _PASSED})
    request.wake_at = now
    return request.at(TOP)


def _frozen(value: Any) -> Hashable:
    if isinstance(value, dict):
        return frozenset([(key, _frozen(each)) for key, each in value.items()])
    if isinstance(value, Struct):
        value = astuple(value)
    return tuple(map(_frozen, value)) if isinstance(value, tuple | list) else value


def words_in(likeness: Any) -> Iterator[str]:
    for each in likeness:
        if isinstance(each, str):
            yield each
        elif isinstance(each, tuple | frozenset):
            yield from words_in(each)
