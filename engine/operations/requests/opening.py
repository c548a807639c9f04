"""Opening one request. `engine.run.standing.waiting.is_visible` is the only rule on who may."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from engine.definition.compiled import Process
from engine.operations.access import Actor
from engine.operations.errors import NotFound
from engine.operations.requests.recording import with_request
from engine.operations.site import Site
from engine.run.history.events import Entered, Event, Migrated
from engine.run.history.visits import Visit, visits
from engine.run.moving.clock import catch_up
from engine.run.standing.waiting import is_visible
from engine.store.deliveries.outbox import Unsent, unsent_of
from engine.store.requests.history import events_so_far, load_events
from engine.store.requests.loading import load_row
from engine.store.requests.stored import StoredRequest


class OpenedRequest(NamedTuple):
    """After a migration, earlier events may name states and outcomes that the request's version does not have."""

    stored: StoredRequest
    history: list[Event]
    visits: list[Visit]


def no_such_request(request_id: int) -> NotFound:
    return NotFound(f"There is no request {request_id} that you may see.")


def load_request(site: Site, connection: Connection, request_id: int) -> StoredRequest:
    """Whoever asks."""
    row = load_row(connection, request_id)
    if row is None:
        raise no_such_request(request_id)
    return site.stored_request(connection, row, site.now())


def _caught_up(site: Site, connection: Connection, actor: Actor, request_id: int) -> tuple[StoredRequest, list[Event]]:
    """With whatever is due taken in memory, just as the next command will take it, however late the worker is."""
    stored = load_request(site, connection, request_id)
    was = stored.situation
    request, events = catch_up(was.process, was.request, was.people, was.now)
    stored.situation = with_request(was, request)
    # The inbox shows what is stored, so both count.
    if not is_visible(stored.situation, actor.name) and not (events and is_visible(was, actor.name)):
        raise no_such_request(request_id)
    if later := visits(event for event in events if isinstance(event, Entered)):
        stored.entered_at = later[-1].began
    return stored, events


def get_request(site: Site, actor: Actor, request_id: int) -> StoredRequest:
    """Without its history, in one query. Raises NotFound if the actor may not see it."""
    with site.database.read_connection() as connection:
        return _caught_up(site, connection, actor, request_id)[0]


def open_request(site: Site, actor: Actor, request_id: int) -> OpenedRequest:
    """With its history and visits, in two queries. Raises NotFound if the actor may not see it."""
    with site.database.read_connection() as connection:
        stored, due = _caught_up(site, connection, actor, request_id)
        history = load_events(connection, request_id) + due
    return OpenedRequest(stored, history, visits(history))


def versions_of(site: Site, opened: OpenedRequest) -> dict[int, Process]:
    """Those that the request has been on, its first one first."""
    stored = opened.stored
    earlier = [event.from_version for event in opened.history if isinstance(event, Migrated)]
    if not earlier:
        return {stored.version: stored.process}
    with site.database.read_connection() as connection:
        numbers = (*earlier, stored.version)
        return {number: site.published(connection, stored.process_id, number).process for number in numbers}


def unsent_messages(site: Site, stored: StoredRequest) -> set[Unsent]:
    """Of a request that the caller has opened."""
    with site.database.connected() as connection:
        return unsent_of(connection, stored.id)


def visits_of(site: Site, found: Sequence[StoredRequest]) -> list[list[Visit]]:
    """Of requests that a command or a search gave, as they were then, in one query."""
    with site.database.connected() as connection:  # History only grows, so this needs no snapshot.
        return list(map(visits, events_so_far(connection, found)))
