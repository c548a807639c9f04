"""Opening one request. `engine.run.standing.waiting.is_visible` is the only rule on who may."""

from sqlalchemy import Connection

from engine.messages import say
from engine.operations.access import Actor
from engine.operations.errors import NotFound
from engine.operations.requests.self_dealing.views import note_own_views
from engine.operations.requests.stored_view import Histories, StoredRequestView
from engine.operations.site import Site
from engine.run.history.events import Entered, Event
from engine.run.moving.clock import caught_up
from engine.run.standing.waiting import is_visible
from engine.store.requests.history import load_events
from engine.store.requests.loading import load_row
from engine.store.requests.stored import StoredRequest
from engine.store.site.liveness import is_live


def no_such_request(request_id: int) -> NotFound:
    return NotFound(say("There is no request %(number)s that you may see.", number=request_id))


def load_request(site: Site, connection: Connection, request_id: int) -> StoredRequest:
    """Whoever asks."""
    row = load_row(connection, request_id)
    if row is None:
        raise no_such_request(request_id)
    return site.stored_request(connection, row, site.now())


def _if_visible(site: Site, connection: Connection, actor: Actor, request_id: int) -> tuple[StoredRequest, list[Event]]:
    stored = load_request(site, connection, request_id)
    was = stored.situation
    situation, due = caught_up(was)
    stored.situation, due = (situation, due) if not due or is_live(connection) else (was, [])  # A copy fires no timers.
    # The inbox shows what is stored, so both count.
    if not is_visible(stored.situation, actor.name) and not (due and is_visible(was, actor.name)):
        raise no_such_request(request_id)
    entries = (event.at for event in reversed(due) if isinstance(event, Entered) and not event.track)
    stored.entered_at = next(entries, stored.entered_at)
    return stored, due


def get_request(site: Site, actor: Actor, request_id: int, *, with_history: bool = False) -> StoredRequestView:
    """In one query, leaving its history until that is asked for. Raises NotFound if the actor may not see it."""
    with site.database.read_connection() as connection:
        stored, due = _if_visible(site, connection, actor, request_id)
        history = {request_id: load_events(connection, request_id)} if with_history else None
    if note_own_views(site, actor.name, (stored,)):
        return get_request(site, actor, request_id, with_history=with_history)
    return StoredRequestView(stored, actor.name, Histories(site, (stored,), history), due)


def open_request(site: Site, actor: Actor, request_id: int) -> StoredRequestView:
    """As `get_request`, with its history read at once."""
    return get_request(site, actor, request_id, with_history=True)
