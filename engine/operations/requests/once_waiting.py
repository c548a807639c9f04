"""Whether a request that someone may no longer see used to wait for them, as a mail may have told them."""

from dataclasses import replace

from msgspec import structs
from sqlalchemy import select, text

from engine.operations.access import Actor
from engine.operations.requests.stored_view import view_of
from engine.operations.site import Site
from engine.run.history.events import Event, HandedOver, Moved, Stopped, Taken, Voted
from engine.run.history.past import Then, as_it_was
from engine.run.moving.routing import offered
from engine.run.seats.eligibility import is_eligible
from engine.run.situation import Situation
from engine.store.requests.history import load_events
from engine.store.requests.loading import load_row
from engine.store.tables.delivery import ABOUT_WAITING, OutboxRow


def once_waited_for(site: Site, actor: Actor, request_id: int) -> bool:
    """Only they are told so, and everyone else learns nothing, not even that the request exists."""
    name = actor.name
    with site.database.read_connection() as connection:
        if (row := load_row(connection, request_id)) is None:
            return False
        mails = select(OutboxRow.id).filter_by(request_id=request_id, recipient=name).where(text(ABOUT_WAITING))
        if connection.scalar(mails.limit(1)):
            return True
        stored, history = site.stored_request(connection, row, site.now()), load_events(connection, request_id)
    past = as_it_was(history, view_of(site, stored, name).versions())
    return any(_names(then.event, name) or _had_a_seat(stored.situation, then, name) for then in past)


def _names(event: Event, name: str) -> bool:
    match event:
        case Taken():
            return any(name in each["people"] for each in event.eligible)
        case Voted():
            return name == event.actor
        case HandedOver():
            return name in (event.seat, event.to)
    return False


def _had_a_seat(today: Situation, then: Then, name: str) -> bool:
    """As a visit ended, among today's people. The record names only some of a large group."""
    if not isinstance(then.event, Taken | Moved | Stopped) or then.state not in then.process.states:
        return False
    visit = structs.replace(today.request.visit, votes={}, handed={})
    request = replace(today.request, state=then.state, status="open", data=then.data, visit=visit, levels={})
    situation = Situation(then.process, request, today.people, then.event.at)
    return any(outcome.awaited and is_eligible(situation, name, outcome) for outcome in offered(situation))
