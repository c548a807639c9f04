"""One instant in a request's life: the working copy that a command or a timer changes, and the events so far."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from engine.definition.compiled import Outcome, Process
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
    __slots__ = ("ended_turn", "events", "first_timer", "for_waiting", "movers_due")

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
        self.movers_due: datetime | Duration | None = None
        self.first_timer: str | None = None
        self.ended_turn: frozenset[str] | None = None  # while an outcome's activities run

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

    def change_data(self, actor: str | None, data: Data) -> None:
        """Only a real change is recorded, raises the revision and voids votes. A person's also voids signatures."""
        request = self.request
        if self.recorder and actor is not None:
            self.recorder.edited(self)
        if data is request.data or data == request.data:
            return
        keys = (key for key in {**request.data, **data} if data.get(key) != request.data.get(key))
        changes = {key: data.get(key) for key in keys}
        self.events.append(Edited(self.now, actor, changes, len(request.visit.votes)))
        self.clear_votes()
        if request.lines and actor is not None:
            request.lines = {key: progress_with(self, key, data) for key in request.lines}
        request.data = with_values(request.data, changes)
        request.revision += 1
        if actor is not None and request.visit.parked:
            self.change_visit(parked=NOBODY)

    def set_stakeholders(self, actor: str | None, stakeholders: frozenset[str]) -> None:
        before, self.request.stakeholders = self.request.stakeholders, stakeholders
        if stakeholders != before:
            self.events.append(StakeholdersChanged(self.now, actor, stakeholders - before, before - stakeholders))
