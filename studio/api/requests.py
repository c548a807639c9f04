"""One request: starting, reading, deciding and editing it, and what its process's admins can do to it."""

from datetime import datetime
from typing import Annotated

from msgspec import Struct

from engine.definition.time.dates import read_moment
from engine.definition.time.durations import Duration, read_duration
from engine.operations.access import Actor
from engine.operations.requests.acting import send, send_start
from engine.operations.requests.opening import open_request
from engine.run import commands
from studio.api.answers import Data, Event, Request, event_answers, request_answer
from studio.api.calls import Resource
from studio.api.wire import Failure, Input, told
from studio.context import site

resource = Resource("requests", "Requests", "Real requests, on published versions.")
interventions = Resource("interventions", "Interventions", "For the admins of a request's process.")

Revision = Annotated[int, told("The one that you saw. It is `stale` if the visit that you act on has changed since.")]
Reason = Annotated[str, told("Why. It cannot be empty.")]


class Entries(Input):
    """What a start form holds."""

    process: Annotated[str, told("The key of a published process.")]
    title: Annotated[str | None, told("Not used where the process fills in the title.")] = None
    data: Data | None = None
    state: Annotated[str | None, told("Needed where the process has several start states.")] = None
    entity: Annotated[str | None, told("A searchable reference to an outside record.")] = None


class Start(Entries):
    """A new request."""

    unfinished: Annotated[int | None, told("An unfinished request of yours, which is removed as this starts.")] = None


class Decision(Input):
    """A vote for an outcome."""

    revision: Revision
    outcome: Annotated[str, told("As `offered` names it.")]
    next: Annotated[str | None, told("The option's path or state. Needed where several options are usable.")] = None
    qualifier: str | None = None
    note: str | None = None
    data: Data | None = None
    due: Annotated[str | None, told("For the next visit: a duration (`3bd`), or ISO 8601 with an offset.")] = None


class Edit(Input):
    """Fields to change. Null clears one, and those left out stay."""

    revision: Revision
    data: Data


class Note(Input):
    """A remark for the history."""

    text: str


class Handover(Input):
    """One person's seat, for another."""

    revision: Revision
    seat: Annotated[str, told("The user whose seat it is.")]
    to: Annotated[str, told("The user who takes it.")]
    note: Reason
    track: Annotated[str | None, told("Only in this track. Empty is the top level, and null is all.")] = None


class Move(Input):
    """Where a request is to go."""

    revision: Revision
    state: Annotated[str, told("A path like `IT/ORDER` moves that track alone, even if it has closed.")]
    note: Reason


class Stakeholders(Input):
    """People who are to see a request."""

    people: Annotated[list[str], told("User names.", max_length=1_000)]


class History(Struct):
    """Oldest first."""

    items: list[Event]


@resource.call("POST /requests", 201, failures=[403, 404])
def start_request(caller: Actor, body: Start, idempotency_key: str) -> Request:
    """Start a request

    It runs on the process's latest version.
    """
    command = commands.Start(caller.name, body.title or "", body.data, body.state, body.entity)
    return request_answer(send_start(site(), caller, body.process, command, None, idempotency_key, body.unfinished))


@resource.call("GET /requests/<int:id>")
def get_request(caller: Actor, id: int) -> Request:
    """Read a request"""
    return request_answer(open_request(site(), caller, id))


@resource.call("GET /requests/<int:id>/history")
def get_history(caller: Actor, id: int) -> History:
    """Read a request's history"""
    return History(event_answers(open_request(site(), caller, id).history))


@resource.call("POST /requests/<int:id>/decisions", failures=[403, 409])
def decide(caller: Actor, id: int, body: Decision, idempotency_key: str) -> Request:
    """Decide

    A decision is a vote. The request moves once the outcome has all the votes that it needs.
    """
    note, due = body.note or "", _due(body.due) if body.due else None
    vote = commands.Decide(caller.name, body.outcome, body.next, body.qualifier, note, body.data, due, body.revision)
    return _send(caller, id, vote, idempotency_key)


@resource.call("POST /requests/<int:id>/edits", failures=[403, 409])
def edit(caller: Actor, id: int, body: Edit, idempotency_key: str) -> Request:
    """Change data without deciding

    A real change voids the visit's votes.
    """
    return _send(caller, id, commands.Edit(caller.name, body.data, body.revision), idempotency_key)


@resource.call("POST /requests/<int:id>/notes")
def add_note(caller: Actor, id: int, body: Note, idempotency_key: str) -> Request:
    """Add a note

    Anyone who may see the request can, even once it is closed.
    """
    return _send(caller, id, commands.Comment(caller.name, body.text), idempotency_key)


@interventions.call("POST /requests/<int:id>/handovers", failures=[403, 409])
def hand_over(caller: Actor, id: int, body: Handover, idempotency_key: str) -> Request:
    """Hand a seat to someone else

    It lasts for this visit. Nobody can do it in their own request.
    """
    command = commands.HandOver(caller.name, body.seat, body.to, body.note, body.revision, track=body.track)
    return _send(caller, id, command, idempotency_key)


@interventions.call("POST /requests/<int:id>/moves", failures=[403, 409])
def move(caller: Actor, id: int, body: Move, idempotency_key: str) -> Request:
    """Move a request to a state

    The history shows an intervention, and no approval. Nobody can do it in their own request.
    """
    return _send(caller, id, commands.Move(caller.name, body.state, body.note, body.revision), idempotency_key)


@interventions.call("POST /requests/<int:id>/stakeholders", failures=[403])
def add_stakeholders(caller: Actor, id: int, body: Stakeholders, idempotency_key: str) -> Request:
    """Add stakeholders"""
    return _send(caller, id, commands.AddStakeholders(caller.name, tuple(body.people)), idempotency_key)


@interventions.call("DELETE /requests/<int:id>/stakeholders/<name>", failures=[403, 422])
def remove_stakeholder(caller: Actor, id: int, name: str, idempotency_key: str) -> Request:
    """Remove a stakeholder

    They still see the request if they have another reason to, such as a vote.
    """
    return _send(caller, id, commands.RemoveStakeholders(caller.name, (name,)), idempotency_key)


def _send(caller: Actor, id: int, command: commands.Command, key: str) -> Request:
    return request_answer(send(site(), caller, id, command, key))


def _due(text: str) -> datetime | Duration:
    try:
        if "-" not in text and "T" not in text:
            return read_duration(text)
        moment = read_moment(text)
    except ValueError as error:
        raise Failure(422, f"due: {error}") from None
    if moment.tzinfo is None:
        raise Failure(422, "due: Give the time and its offset, like 2024-01-08T09:00:00+09:00.")
    return moment
