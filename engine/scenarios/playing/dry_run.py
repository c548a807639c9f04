"""A dry run: one request in memory, moved by scenario steps. Nothing is stored or sent."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple, Self

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.matrix import Matrix
from engine.definition.spec.scenario import ADMIN, REQUESTER, Memberships, StartSpec, Step
from engine.definition.spec.settings import nearest
from engine.definition.targets.cells import Scope, group_of
from engine.definition.time.dates import read_moment
from engine.definition.time.durations import read_duration
from engine.messages import say, say_number, sentences
from engine.run.commands import Command, Decide, Edit, Start, Wait
from engine.run.history.events import Event
from engine.run.refusal import Refusal
from engine.run.request import Request
from engine.run.seats.people import Absence
from engine.run.situation import Situation
from engine.run.step import step
from engine.scenarios.playing.cast import Cast, cast_of, cells_joined, people_of

FIRST_MORNING = "2024-01-08T09:00:00"
LAST_YEAR = 3000
MAX_TIMERS_PER_WAIT = 10_000
REQUEST_URL = "https://waypost.example/requests/1"


class ScriptError(Exception):
    """A step that cannot even be tried, such as one by a person who does not exist."""


class Played(NamedTuple):
    events: list[Event]
    refusal: Refusal | None = None


class DryRun:
    def __init__(self, process: Process, extra_people: Cast | None = None) -> None:
        self.process = process
        self.cast = cast_of(process, extra_people)
        self.people = people_of(process, self.cast)
        self.now = self.moment(FIRST_MORNING)
        self.request: Request | None = None
        self.history: list[Event] = []
        self.latest: list[Event] = []  # of the last step that was not an expectation

    def fork(self) -> Self:
        """A run that goes its own way from here."""
        twin = object.__new__(type(self))  # `copy` takes many times as long.
        twin.__dict__ = {**self.__dict__, "history": list(self.history)}
        return twin

    @property
    def situation(self) -> Situation:
        if self.request is None:
            raise ScriptError(say("No request has been started. Begin with a start step."))
        return Situation(self.process, self.request, self.people, self.now)

    def moment(self, text: str) -> datetime:
        moment = read_moment(text)
        return moment.replace(tzinfo=moment.tzinfo or self.process.calendar.zone).astimezone(UTC)

    def person(self, name: str) -> str:
        known = self.cast.spelling(name)
        if known is None:
            close = nearest(name, self.cast)
            hint = say("Did you mean %(name)s?", name=close) if close else say("Add them to the test people.")
            raise ScriptError(sentences(say("There is no test person called %(name)s.", name=name), hint))
        return known

    def play(self, scripted: Step) -> Played:
        """Do what a step says, whatever it expects."""
        if scripted.expect is not None:
            return Played([])
        played = Played([])
        if scripted.start is not None:
            played = self._start(
                self.person(scripted.actor or REQUESTER), scripted.start, scripted.refused != "not_allowed"
            )
        elif scripted.decide is not None:
            due = read_duration(scripted.due) if scripted.due else None
            actor = self.person(scripted.actor or ADMIN)
            played = self.send(
                Decide(actor, scripted.decide, scripted.next, scripted.qualifier, scripted.note, scripted.data, due)
            )
        elif scripted.edit is not None:
            played = self.send(Edit(self.person(scripted.actor or ADMIN), scripted.edit))
        elif scripted.wait is not None:
            played = self.wait_until(self.process.calendar.add(self.now, read_duration(scripted.wait)))
        elif scripted.away is not None:
            self._go_away(scripted.away)
        else:
            self._regroup(scripted.join or {}, scripted.leave or {})
        self.latest = played.events
        return played

    def send(self, command: Command) -> Played:
        """Give the step one command now."""
        request = None if isinstance(command, Start) else self.situation.request
        request, events, refusal = step(self.process, request, command, self.people, self.now)
        if isinstance(command, Start) and not refusal:
            self.history = []
        self.request = request or self.request
        self.history += events
        return Played(events, refusal)

    def wait_until(self, moment: datetime) -> Played:
        """Wake for each timer on the way, as a worker that is never late would."""
        if moment.year >= LAST_YEAR:
            raise ScriptError(say("A dry run cannot go past the year %(year)s.", year=LAST_YEAR))
        events: list[Event] = []
        for _ in range(MAX_TIMERS_PER_WAIT + 1):
            wake_at = self.request.wake_at if self.request else None
            if wake_at is None or wake_at > moment:
                self.now = moment
                return Played(events)
            self.now = wake_at
            events += self.send(Wait()).events
        most = say_number(MAX_TIMERS_PER_WAIT)
        raise ScriptError(say("This wait sets off more than %(count)s timers. Wait for a shorter time.", count=most))

    def _start(self, actor: str, start: StartSpec, on_trial: bool) -> Played:
        before = self.now
        self.now = self.moment(start.at) if start.at else before
        played = self.send(Start(actor, start.title, start.data, start.state, url=REQUEST_URL, on_trial=on_trial))
        if played.refusal:
            self.now = before
        return played

    def _regroup(self, joining: Mapping[str, Memberships], leaving: Mapping[str, tuple[str, ...]]) -> None:
        groups = dict(self.people.groups)
        for name, memberships in joining.items():
            for key, scope in memberships.items():
                group, person = self._group(key, scope), self.person(name)
                for cell in cells_joined(self.process, group, scope):
                    groups[cell] = groups.get(cell, frozenset()) | {person}
        for name, keys in leaving.items():
            left, person = {fold(self._group(key, {})) for key in keys}, self.person(name)
            groups |= {cell: names - {person} for cell, names in groups.items() if fold(group_of(cell)) in left}
        self.people = replace(self.people, groups=groups)

    def _group(self, key: str, scope: Scope) -> str:
        group = self.process.groups.spelling(key)
        if group is None:
            raise ScriptError(say("There is no group %(key)s.", key=key))
        try:
            if scope:
                Matrix(self.process, group).cells(scope)
        except ValueError as error:
            raise ScriptError(str(error)) from None
        return group

    def _go_away(self, stand_ins: Mapping[str, str | None]) -> None:
        absences = {absence.person: absence for absence in self.people.absences}
        for name, stand_in in stand_ins.items():
            person = self.person(name)
            absences.pop(person, None)
            if stand_in and self.person(stand_in) == person:
                raise ScriptError(say("%(person)s cannot stand in for themselves.", person=person))
            if stand_in:
                absences[person] = Absence(person, self.person(stand_in))
        self.people = replace(self.people, absences=tuple(absences.values()))
