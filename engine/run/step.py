"""The step. It reads no database, clock or network, and changes none of its arguments."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from engine.definition.compiled import Process
from engine.definition.paths import TOP
from engine.messages import say
from engine.run import commands
from engine.run.commands import Command, Start, Wait
from engine.run.handlers import interventions
from engine.run.handlers.commenting import comment
from engine.run.handlers.deciding import decide
from engine.run.handlers.editing import edit
from engine.run.handlers.staleness import is_stale
from engine.run.handlers.starting import start
from engine.run.history.events import Effect, Event
from engine.run.moving.clock import catch_up, settle
from engine.run.recorder import Recorder
from engine.run.refusal import Refusal
from engine.run.request import Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.run.view.hiding import hidden_fields, refusal_without
from engine.run.working_copy import WorkingCopy

_HANDLERS: dict[type, Callable[[WorkingCopy, Any], None]] = {
    commands.Start: start,
    commands.Decide: decide,
    commands.Edit: edit,
    commands.HandOver: interventions.hand_over,
    commands.Move: interventions.move,
    commands.AddStakeholders: interventions.add_stakeholders,
    commands.RemoveStakeholders: interventions.remove_stakeholders,
    commands.Comment: comment,
}


class Result(NamedTuple):
    """After a refusal, the request and events are those of whatever was due. A refused start has no request."""

    request: Request | None
    events: list[Event]
    refusal: Refusal | None = None

    @property
    def effects(self) -> list[Effect]:
        return [event for event in self.events if isinstance(event, Effect)]


def step(
    process: Process,
    request: Request | None,
    command: Command,
    people: People,
    now: datetime,
    recorder: Recorder | None = None,
) -> Result:
    """Apply one command at `now`, which has a time zone. `request` is None for a start, and only then."""
    due: list[Event] = []
    if isinstance(command, Start):
        work = WorkingCopy(process, Request(command.actor, "", "", url=command.url), people, now, recorder)
    elif request is None:
        raise ValueError(say("Only a start needs no request."))
    else:
        if request.track:
            request = request.at(TOP)
        if request.wake_at is not None:
            request, due = catch_up(process, request, people, now, recorder)
        if isinstance(command, Wait):
            return Result(request, due)
        work, seen = WorkingCopy(process, request, people, now, recorder), command.revision
        if seen is not None and seen != request.revision and is_stale(work, command, seen):
            message = say("This request has changed since you opened it. Look at it again, then decide.")
            return Result(request, due, Refusal("stale", message))
    try:
        _HANDLERS[type(command)](work, command)
        settle(work, now)
    except Refusal as refusal:
        if process.restricted and request and not recorder:  # At the start, all the data is the actor's own.
            hidden = hidden_fields(Situation(process, request, people, now), command.actor)
            return Result(request, due, refusal_without(hidden, refusal).with_traceback(None))
        return Result(request, due, refusal.with_traceback(None))
    return Result(work.request, due + work.events if due else work.events)
