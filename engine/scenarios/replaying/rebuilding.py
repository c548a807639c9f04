"""Rebuilding a request by giving the commands in its history to the step again.

History says who was eligible when an outcome completed. It lacks the rest of who was in which group, and how late the
worker was. A command counts as reproduced if, for some value of those, the step gives exactly the events on record.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import accumulate

from msgspec import structs

from engine.definition.compiled import Process
from engine.definition.paths import TOP
from engine.definition.time.durations import Duration
from engine.messages import say
from engine.run.commands import Command, Comment, Decide, HandOver, Start, Wait
from engine.run.history.events import (
    Commented,
    DueSet,
    Entered,
    Event,
    GainedView,
    Migrated,
    Ran,
    Reminded,
    Stayed,
    Stopped,
    Taken,
    TrackSkipped,
    Voted,
)
from engine.run.migration.carrying import migrate
from engine.run.migration.plan import Migration
from engine.run.moving.clock import next_wake
from engine.run.moving.routing import live_outcomes
from engine.run.refusal import Refusal
from engine.run.request import Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.run.step import Result, step
from engine.scenarios.replaying.guessed_members import guesses
from engine.scenarios.replaying.on_record import OnRecord, eligible_by
from engine.scenarios.replaying.replay import as_sent, command_of


class NotReproduced(Exception):
    def __init__(self, at: datetime) -> None:
        super().__init__(say("What happened at %(time)s UTC could not be reproduced.", time=f"{at:%Y-%m-%d %H:%M:%S}"))


def rebuild(
    version: Callable[[int], Process], first_version: int, history: Sequence[Sequence[Event]], stored: Situation
) -> Request:
    """`history` has each command's events apart from the next one's, and begins with the start.

    `stored` gives today's people, and the little that history does not hold: the entity, the address, as what a seat
    was handed on, and when a repeating reminder is next due. Raises NotReproduced.
    """
    history = [[event for event in events if not isinstance(event, GainedView)] for events in history]
    run = _Rebuilding(version, first_version, [event for events in history for event in events], stored)
    for end in _ends_of_commands([events for events in history if events]):
        while run.done < end:
            run.reproduce(end)
    request = run.caught_up()
    for track in (*request.levels, TOP):
        if level := stored.request.level(track):
            request = _with_visit(request, track, handed_as=level.visit.handed_as)
    return request


def _with_visit(request: Request, track: str, **members: object) -> Request:
    if not track:
        return replace(request, visit=structs.replace(request.visit, **members))
    level = request.levels[track]
    level = structs.replace(level, visit=structs.replace(level.visit, **members))
    return replace(request, levels={**request.levels, track: level})


def _recorded_command(events: Sequence[Event]) -> Command | Migrated | None:
    for event in events:
        if isinstance(event, Migrated):
            return event
        if isinstance(event, Commented):
            return Comment(event.actor, event.text)
    return command_of(events)


def _ends_of_commands(history: Sequence[Sequence[Event]]) -> Iterator[int]:
    """The automatic moves that follow a command at the same instant belong to it."""
    for events, following, end in zip(history, [*history[1:], ()], accumulate(map(len, history)), strict=True):
        if not following or following[0].at != events[0].at or _recorded_command(following):
            yield end


def _alike(given: Event, recorded: Event) -> bool:
    """What an activity sent is left aside: it holds the names, members and site address of its day.

    An older history says neither who was eligible nor that a value did not fit.
    """
    if isinstance(given, Ran) and isinstance(recorded, Ran):
        return isinstance(given, type(recorded)) and (given.at, given.activity) == (recorded.at, recorded.activity)
    if isinstance(given, Taken) and isinstance(recorded, Taken) and not recorded.eligible:
        return replace(given, eligible=()) == recorded
    return given == recorded


class _Rebuilding:
    def __init__(self, version: Callable[[int], Process], first: int, events: list[Event], stored: Situation) -> None:
        self._version, self._process, self._events, self._stored = version, version(first), events, stored
        self._request: Request | None = None
        self._known = [stored.people]
        self._reminded_again = _next_reminders(events, stored.request)
        self.done = 0

    def reproduce(self, end: int) -> None:
        events = self._events[self.done : end]
        command = _recorded_command(events)
        for people in self._candidates(command, events):
            for request, given, refusal in self._tries(command, events, people):
                recorded = self._events[self.done : self.done + len(given)]
                is_whole = len(given) == len(recorded) and (len(given) >= len(events) or command is None)
                if request and given and not refusal and is_whole and all(map(_alike, given, recorded)):
                    if not people.on_record:
                        self._known = [self._stored.people] + [people] * (people is not self._stored.people)
                    if isinstance(command, Migrated):
                        self._process = self._version(command.to_version)
                    self._request = self._with_repeats_skipped(request, given, people)
                    self.done += len(given)
                    return
        raise NotReproduced(events[0].at)

    def _candidates(self, command: Command | Migrated | None, events: list[Event]) -> Iterator[People]:
        request = self._request
        records: list[OnRecord] = []
        if request and isinstance(command, Decide):
            for visit in Situation(self._process, request, self._stored.people, events[0].at).running():
                for outcome in live_outcomes(visit).values():
                    records += eligible_by(outcome, visit.request, events) if outcome.name == command.outcome else ()
        for people in guesses(self._process, request, events, self._known):
            people = replace(people, saw_what_they_gave=True) if self._process.restricted else people
            yield people
            yield from (replace(people, on_record=record) for record in records)

    def _tries(self, command: Command | Migrated | None, events: list[Event], people: People) -> Iterator[Result]:
        process, request, at = self._process, self._request, events[0].at
        if isinstance(command, Start) != (request is None):
            raise NotReproduced(at)
        if isinstance(command, Migrated):
            yield from self._migrations(command, people)
            return
        if isinstance(command, Start):
            command = replace(command, entity=self._stored.request.entity, url=self._stored.request.url)
        elif isinstance(command, Decide):
            due = next((event.due for event in events if isinstance(event, DueSet)), None)
            vote = next(event for event in events if isinstance(event, Voted | Stayed))
            command = replace(command, due=due, intervention=vote.intervention)
        elif isinstance(command, HandOver):
            command = replace(command, by_site_admin=True)
        yield step(process, request, as_sent(command or Wait(), process, request, people, at), people, at)
        if command is None and request:
            # A save that changed nothing leaves no event, but takes a timer that a change of membership released.
            yield step(process, replace(request, wake_at=at), Wait(), people, at)

    def _migrations(self, event: Migrated, people: People) -> Iterator[Result]:
        request, due, _ = step(self._process, self._request, Wait(), people, event.at)
        assert request is not None
        target, history = self._version(event.to_version), self._events[: self.done] + due
        for keep_votes in (False, True):
            plan = Migration(
                event.actor, target, event.to_version, event.states, keep_votes, event.note, event.previous
            )
            try:
                before = Situation(self._process, request, people, event.at)
                moved, events = migrate(before, event.from_version, history, plan)
            except Refusal:
                return
            yield Result(moved, due + events)

    def _with_repeats_skipped(self, request: Request, given: list[Event], people: People) -> Request:
        """A late worker skips a reminder's missed repeats. The next one on record says how many."""
        for index, event in enumerate(given, self.done):
            if index not in self._reminded_again or not (level := request.level(event.track)):
                continue
            if not any(_rearms(later, event.track) for later in given[index - self.done :]):
                assert isinstance(event, Reminded)
                again = self._reminded_again[index]
                every = self._process.states[level.state].reminders[event.number].every
                if every and (again is None or again == self._repeat_reaching(event.at, every, again)):
                    reminders = level.visit.with_reminder(event.number, again).reminders
                    request = _with_visit(request, event.track, reminders=reminders)
                    request.wake_at = next_wake(Situation(self._process, request, people, given[-1].at))
        return request

    def _repeat_reaching(self, first: datetime, every: Duration, moment: datetime) -> datetime | None:
        return self._process.calendar.next_repeat(first, every, max(first, moment - timedelta(microseconds=1)))

    def caught_up(self) -> Request:
        """A timer whose condition did not hold has come and gone without an event."""
        request, stored = self._request, self._stored
        assert request is not None
        while (at := request.wake_at) and at != stored.request.wake_at and at <= stored.now:
            tries = guesses(self._process, request, [Event(at)], self._known)
            waits = (step(self._process, request, Wait(), people, at) for people in tries)
            later = next((result.request for result in waits if not result.events), None)
            if later is None:
                break
            request = later
        return request


def _rearms(event: Event, track: str) -> bool:
    return isinstance(event, Migrated) or (event.track == track and isinstance(event, Entered | Stopped | TrackSkipped))


def _next_reminders(events: list[Event], stored: Request) -> dict[int, datetime | None]:
    """By the index of each reminder that ran: when it ran next, or is to. None if its visit ended first."""
    found = {}
    for track in {event.track for event in events if isinstance(event, Reminded)}:
        level = stored.level(track)
        upcoming = {number: moment for number, moment in enumerate(level.visit.reminders if level else ()) if moment}
        is_last_visit = level is not None
        for index, event in reversed(list(enumerate(events))):
            if _rearms(event, track):
                upcoming, is_last_visit = {}, False
            elif isinstance(event, Reminded) and event.track == track:
                if event.number in upcoming or not is_last_visit:
                    found[index] = upcoming.get(event.number)
                upcoming[event.number] = event.at
    return found
