"""The outbox as a site admin sees it: what failed, is held or waits for its next try, and sending it now."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, case, func, select, update
from sqlalchemy.orm import Session

from engine.messages import say, say_count
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.administration.going_live import NOT_LIVE
from engine.operations.errors import Conflict, Invalid
from engine.operations.paging import Page, page_of
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.database.parameters import as_id
from engine.store.deliveries.leases import not_under_way
from engine.store.deliveries.outbox import MAIL_LANES, Kind, Status, webhook_lane
from engine.store.deliveries.tries import Try, message_name, tries_of
from engine.store.requests.numbers import references_of
from engine.store.site.liveness import is_live
from engine.store.site.settings import load_settings
from engine.store.tables.delivery import OutboxRow

UNSENT: tuple[Status, ...] = ("failed", "held", "pending")


class Delivery(NamedTuple):
    id: int
    kind: Kind
    recipient: str  # Blank if it may tell of a restricted field.
    subject: str  # Blank for a request's: its subject holds data, which a site admin has no right to as such.
    request_id: int | None
    created_at: datetime
    attempts: int
    next_attempt_at: datetime
    last_error: str | None
    is_under_way: bool
    tries: list[Try]
    reference: str  # of its request


def delivery_counts(site: Site, actor: Actor) -> dict[str, int]:
    """By status, of what has not been sent."""
    require_site_admin(actor)
    counts = select(OutboxRow.status, func.count()).where(OutboxRow.status.in_(UNSENT)).group_by(OutboxRow.status)
    with site.database.read_session() as session:
        return dict(session.execute(counts).all())


def list_deliveries(site: Site, actor: Actor, status: Status, page: int = 1) -> Page[Delivery]:
    require_site_admin(actor)
    subject = case((OutboxRow.request_id.is_(None), OutboxRow.subject), else_="")
    guarded = {"subject": subject, "recipient": case((OutboxRow.is_discreet, ""), else_=OutboxRow.recipient)}
    stored = (guarded.get(name, getattr(OutboxRow, name)) for name in Delivery._fields[:-3])
    query = select(*stored, ~not_under_way(site.now())).where(OutboxRow.status == status)
    with site.database.read_session() as session:
        found = page_of(session, query.order_by(OutboxRow.id.desc()), page, lambda *row: Delivery._make((*row, [], "")))
        tries = tries_of(session.connection(), (delivery.id for delivery in found.items))
        known = references_of(session.connection(), filter(None, (each.request_id for each in found.items)))
    items = [each._replace(tries=tries[each.id], reference=known.get(each.request_id or 0, "")) for each in found.items]
    return replace(found, items=items)


def deliveries_seen(site: Site, actor: Actor, status: Status) -> str:
    """The `seen` for discarding all of a status."""
    require_site_admin(actor)
    with site.database.read_connection() as connection:
        return _fingerprint(connection, status)


def _fingerprint(connection: Connection, status: Status) -> str:
    return fingerprint(*connection.execute(select(func.count(), func.sum(OutboxRow.id)).filter_by(status=status)).one())


def _chosen(status: Status, delivery_id: int | None, now: datetime) -> ColumnElement[bool]:
    if status not in UNSENT:
        raise Invalid(say("Only what has not been sent can be sent or discarded."))
    chosen = and_(OutboxRow.status == status, not_under_way(now))
    if delivery_id is None:
        return chosen
    return and_(chosen, OutboxRow.id == as_id(delivery_id))


def retry_deliveries(site: Site, actor: Actor, status: Status, delivery_id: int | None = None) -> int:
    """One, or all of that status, is due at once. Says how many.

    What is being sent stays as it is, and so does what has no mail server or endpoint to go to.
    """
    require_site_admin(actor)
    with site.database.write_session() as session:
        if not is_live(session.connection()):
            raise Conflict(NOT_LIVE)
        settings, now = load_settings(session.connection()), site.now()
        lanes = [webhook_lane(endpoint.name) for endpoint in settings.endpoints if not endpoint.is_gone]
        lanes += MAIL_LANES if settings.smtp else ()
        again = update(OutboxRow).where(_chosen(status, delivery_id, now), OutboxRow.lane.in_(lanes))
        attempts = OutboxRow.attempts if status == "pending" else 0
        due = again.values(status="pending", attempts=attempts, next_attempt_at=now, lease=None)
        if count := session.connection().execute(due).rowcount:
            audit(session, actor, say("Asked to send %(what)s now", what=_named(session, status, delivery_id, count)))
        return count


def discard_deliveries(
    site: Site, actor: Actor, status: Status, delivery_id: int | None = None, seen: str | None = None
) -> int:
    require_site_admin(actor)
    with site.database.write_session() as session:
        changed = say("The list has changed since you opened it, so nothing was discarded. Look at it again.")
        require_as_seen(seen, _fingerprint(session.connection(), status), changed)
        # The row stays, so that its request's history does not pass it off as sent.
        discard = update(OutboxRow).where(_chosen(status, delivery_id, site.now()))
        if count := session.connection().execute(discard.values(status="discarded", body="", lease=None)).rowcount:
            audit(session, actor, say("Discarded %(what)s", what=_named(session, status, delivery_id, count)))
        return count


def _named(session: Session, status: Status, delivery_id: int | None, count: int) -> str:
    if delivery_id is None:
        return {
            "failed": say_count("%(count)s failed delivery", "%(count)s failed deliveries", count),
            "held": say_count("%(count)s held delivery", "%(count)s held deliveries", count),
            "pending": say_count("%(count)s delivery on its way", "%(count)s deliveries on their way", count),
        }[status]
    columns = select(OutboxRow.id, OutboxRow.kind, OutboxRow.recipient, OutboxRow.request_id, OutboxRow.is_discreet)
    return message_name(*session.execute(columns.filter_by(id=delivery_id)).one())
