"""One instant in a request's life: the working copy that a command or a timer changes, and the events so far."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from engine.definition.compiled import Outcome, Process
from engine.definition.paths import TOP
from engine.definition.time.durations import Duration
from engine.run.history.events import Edited, Email, Event, StakeholdersChanged
from engine.run.lines import progress_with
from engine.run.recorder import Recorder
from engine.run.request import NOBODY, Data, Request, with_values
from engine.run.seats.people import People
from engine.run.situation import Situation


class Cause(Struct, frozen=True, gc=False):
    """What activities are told about the start, decision or timer that runs them."""

    actor: str | None = None
    outcome: Outcome | None = None
    qualifier: str | None = None
    note: str = ""


class WorkingCopy(Situation):
    __slots__ = ("_filed", "ended_turn", "events", "first_timer", "for_waiting", "movers_due", "turns_before")

    def __init__(
        self, process: Process, request: Request, people: People, now: datetime, recorder: Recorder | None = None
    ) -> None:
        self.process = process
        self.request = request.copy()
        self.people = people
        self.now = now
        self.recorder = recorder
        self.events: list[Event] = []
        # These two can only be settled once the request has come to rest.
        self.for_waiting: tuple[Email, ...] = ()
        self.movers_due: tuple[str, datetime | Duration] | None = None  # with the mover's level
        self.first_timer: Outcome | None = None
        self.ended_turn: frozenset[str] | None = None  # while an outcome's activities run
        self.turns_before: tuple[tuple[str, frozenset[str], str | None], ...] = ()  # level, turn, who changed data
        self._filed = 0  # how many events know their track

    def focus(self, track: str) -> None:
        """Work on this level from here on."""
        if track != (left := self.request.track):
            if left:
                for event in self.events[self._filed :]:
                    event.track = event.track or left
            self._filed = len(self.events)
            self.request.look_at(track)

    def turn(self) -> frozenset[str]:
        return super().turn() if self.ended_turn is None else self.ended_turn

    def change_visit(self, **members: object) -> None:
        self.request.visit = replace(self.request.visit, **members)

    def clear_votes(self) -> None:
        request = self.request
        if request.visit.votes:
            request.past_voters = request.past_voters.union(request.visit.votes)
            request.visit = request.visit.with_only_votes({})

    def withdraw_vote(self, seat: str) -> None:
        request, visit = self.request, self.request.visit
        request.past_voters |= {seat}
        request.visit = visit.with_only_votes({holder: vote for holder, vote in visit.votes.items() if holder != seat})

    def change_data(self, actor: str | None, data: Data, made_in: Sequence[str] = ()) -> None:
        """Only a real change is recorded, raises the revision and voids votes. A person's also voids signatures.

        It is made in this level, unless others are named.
        """
        request = self.request
        if self.recorder and actor is not None:
            self.recorder.edited(self)
        if data is request.data or data == request.data:
            return
        keys = (key for key in {**request.data, **data} if data.get(key) != request.data.get(key))
        changes = {key: data.get(key) for key in keys}
        edited = Edited(self.now, actor, changes, 0)
        self.events.append(edited)
        if request.levels:
            self._change_levels(edited, made_in or (request.track,))
        else:
            self._change_level(edited, voids=True)
        if request.lines and actor is not None:
            request.lines = {key: progress_with(self, key, data) for key in request.lines}
        request.data = with_values(request.data, changes)
        request.revision += 1

    def _change_levels(self, edited: Edited, made_in: Sequence[str]) -> None:
        request, here = self.request, self.request.track
        if all(key not in request.data and not self.process.fields[key].at_start for key in edited.changes):
            edited.only_in = tuple(made_in)
            request.filled_with = {**request.filled_with, **dict.fromkeys(edited.changes, request.revision + 1)}
        ended_turn, self.ended_turn = self.ended_turn, None
        for track in dict.fromkeys((*self.at(TOP).running_levels(), here)):
            self.focus(track)
            if track != here and self.state.line:
                self.turns_before += ((track, self.turn(), edited.actor),)
            if voids := not edited.only_in or track in made_in:
                request.since = request.revision + 1
            self._change_level(edited, voids)
        self.focus(here)
        self.ended_turn = ended_turn

    def _change_level(self, edited: Edited, voids: bool) -> None:
        if voids:
            edited.voided_votes += len(self.request.visit.votes)
            self.clear_votes()
        if edited.actor is not None and self.request.visit.parked:
            self.change_visit(parked=NOBODY)

    def set_stakeholders(self, actor: str | None, stakeholders: frozenset[str]) -> None:
        before, self.request.stakeholders = self.request.stakeholders, stakeholders
        if stakeholders != before:
            self.events.append(StakeholdersChanged(self.now, actor, stakeholders - before, before - stakeholders))
