"""Unfinished requests, and copies."""

from typing import Annotated

from msgspec import Struct

from engine.operations.access import Actor
from engine.operations.requests import unfinished
from engine.store.requests import unfinished as stored
from studio.api.answers import Data
from studio.api.calls import Resource
from studio.api.requests import Entries
from studio.api.wire import Moment, told
from studio.context import site

resource = Resource("unfinished", "Unfinished requests", "Start forms saved for later. Only their author sees them.")


class Unfinished(Struct):
    """To start it, send these values to `POST /requests`, with its id as `unfinished`."""

    id: int
    process: str
    title: str
    data: Data
    state: str | None
    entity: str | None
    saved_at: Moment
    kept_until: Annotated[Moment, told("It is then removed with its files, unless it is saved again.")]


class UnfinishedList(Struct):
    """The latest first."""

    items: list[Unfinished]


def _answer(saved: stored.Unfinished) -> Unfinished:
    entered = saved.entered
    values = entered.title, entered.data, entered.state, entered.entity
    return Unfinished(saved.id, saved.process, *values, saved.saved_at, saved.kept_until)


def _save(caller: Actor, body: Entries, over: int | None = None) -> Unfinished:
    entered = stored.Entered(body.title or "", body.data or {}, body.state, body.entity)
    return _answer(unfinished.save_unfinished(site(), caller, body.process, entered, over))


@resource.call("GET /unfinished-requests")
def list_unfinished(caller: Actor) -> UnfinishedList:
    """List your unfinished requests"""
    return UnfinishedList(list(map(_answer, unfinished.list_unfinished(site(), caller))))


@resource.call("POST /unfinished-requests", 201, failures=[403, 404, 409], once=True)
def save_unfinished(caller: Actor, body: Entries) -> Unfinished:
    """Save an unfinished request

    Its values are not judged until it is started. The uploads that it names are kept with it.
    """
    return _save(caller, body)


@resource.call("GET /unfinished-requests/<int:id>")
def get_unfinished(caller: Actor, id: int) -> Unfinished:
    """Read an unfinished request"""
    return _answer(unfinished.get_unfinished(site(), caller, id))


@resource.call("PUT /unfinished-requests/<int:id>", failures=[403])
def replace_unfinished(caller: Actor, id: int, body: Entries) -> Unfinished:
    """Save an unfinished request again

    With another `process`, it is saved as a new one.
    """
    return _save(caller, body, unfinished.get_unfinished(site(), caller, id).id)


@resource.call("DELETE /unfinished-requests/<int:id>")
def discard_unfinished(caller: Actor, id: int) -> UnfinishedList:
    """Discard an unfinished request

    The answer lists those that are left.
    """
    unfinished.discard_unfinished(site(), caller, id)
    return UnfinishedList(list(map(_answer, unfinished.list_unfinished(site(), caller))))


@resource.call("POST /requests/<int:id>/copies", 201, failures=[403, 409, 422, 429, 503], once=True)
def copy_request(caller: Actor, id: int) -> Unfinished:
    """Copy a request

    The copy is an unfinished request, with the values and files that you may see and may give at the start.
    """
    return _answer(unfinished.copy_request(site(), caller, id))
