"""Starting, reading, deciding and editing one request."""

from datetime import datetime
from typing import Annotated

from msgspec import Struct

from engine.definition.time.dates import read_moment
from engine.definition.time.durations import Duration, read_duration
from engine.operations.access import Actor
from engine.operations.requests import acting
from engine.operations.requests.opening import open_request
from studio.api.calls import Resource
from studio.api.events import Data, Event, event_answers
from studio.api.standing import Request, request_answer
from studio.api.wire import Failure, Input, told
from studio.context import site

resource = Resource("requests", "Requests", "Real requests, on published versions.")

Revision = Annotated[int, told("The revision that you saw. If it is no longer the current one, the answer is `stale`.")]


class Start(Input):
    """A new request."""

    process: Annotated[str, told("The key of a published process.")]
    title: str | None = None
    data: Data | None = None
    state: Annotated[str | None, told("Needed where the process has several start states.")] = None
    entity: Annotated[str | None, told("A searchable reference to an outside record.")] = None


class Decision(Input):
    """A vote for an outcome."""

    revision: Revision
    outcome: str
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


class History(Struct):
    """Oldest first."""

    items: list[Event]


@resource.call("POST /requests", 201, failures=[403, 404])
def start_request(caller: Actor, body: Start, idempotency_key: str | None) -> Request:
    """Start a request

    It runs on the process's latest version.
    """
    view = acting.start(
        site(),
        caller,
        body.process,
        title=body.title or "",
        data=body.data,
        state=body.state,
        entity=body.entity,
        idempotency_key=idempotency_key,
    )
    return request_answer(view)


@resource.call("GET /requests/<int:id>")
def get_request(caller: Actor, id: int) -> Request:
    """Read a request"""
    return request_answer(open_request(site(), caller, id))


@resource.call("GET /requests/<int:id>/history")
def get_history(caller: Actor, id: int) -> History:
    """Read a request's history"""
    return History(event_answers(open_request(site(), caller, id).history))


@resource.call("POST /requests/<int:id>/decisions", failures=[403, 409])
def decide(caller: Actor, id: int, body: Decision, idempotency_key: str | None) -> Request:
    """Decide

    A decision is a vote. The request moves once the outcome has all the votes that it needs.
    """
    view = acting.decide(
        site(),
        caller,
        id,
        body.outcome,
        revision=body.revision,
        next=body.next,
        qualifier=body.qualifier,
        note=body.note or "",
        data=body.data,
        due=_due(body.due) if body.due else None,
        idempotency_key=idempotency_key,
    )
    return request_answer(view)


@resource.call("POST /requests/<int:id>/edits", failures=[403, 409])
def edit(caller: Actor, id: int, body: Edit, idempotency_key: str | None) -> Request:
    """Change data without deciding

    A real change voids the visit's votes.
    """
    view = acting.edit(site(), caller, id, body.data, revision=body.revision, idempotency_key=idempotency_key)
    return request_answer(view)


@resource.call("POST /requests/<int:id>/notes")
def add_note(caller: Actor, id: int, body: Note, idempotency_key: str | None) -> Request:
    """Add a note

    Anyone who may see the request can, even once it is closed.
    """
    return request_answer(acting.comment(site(), caller, id, body.text, idempotency_key=idempotency_key))


def _due(text: str) -> datetime | Duration:
    try:
        if "-" not in text and "T" not in text:
            return read_duration(text)
        moment = read_moment(text)
    except ValueError as error:
        raise Failure(422, f"due: {error}.") from None
    if moment.tzinfo is None:
        raise Failure(422, "due: Give the time and its offset, like 2024-01-08T09:00:00+09:00.")
    return moment
