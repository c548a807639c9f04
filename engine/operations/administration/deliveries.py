"""The outbox as a site admin sees it: what failed, what is held, and sending it again."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, case, func, select, update

from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.errors import Invalid
from engine.operations.paging import Page, page_of
from engine.operations.site import Site
from engine.store.outbox import MAIL_LANE, Kind, Status, webhook_lane
from engine.store.requests.stored import MAX_ID
from engine.store.site_settings import load_settings
from engine.store.tables.delivery import OutboxRow


class Delivery(NamedTuple):
    id: int
    kind: Kind
    recipient: str
    subject: str  # Blank for a request's: its subject holds data, which a site admin has no right to as such.
    request_id: int | None
    created_at: datetime
    attempts: int
    next_attempt_at: datetime
    last_error: str | None


def delivery_counts(site: Site, actor: Actor) -> dict[str, int]:
    """By status, of what has not been sent."""
    require_site_admin(actor)
    unsent = OutboxRow.status.in_(("failed", "held", "pending"))
    with site.database.read() as session:
        return dict(
            session.execute(select(OutboxRow.status, func.count()).where(unsent).group_by(OutboxRow.status)).all()
        )


def list_deliveries(site: Site, actor: Actor, status: Status, page: int = 1) -> Page[Delivery]:
    require_site_admin(actor)
    subject = case((OutboxRow.request_id.is_(None), OutboxRow.subject), else_="")
    columns = (subject if name == "subject" else getattr(OutboxRow, name) for name in Delivery._fields)
    query = select(*columns).where(OutboxRow.status == status)
    with site.database.read() as session:
        return page_of(session, query.order_by(OutboxRow.id.desc()), page, Delivery)


def _chosen(status: Status, delivery_id: int | None) -> ColumnElement[bool]:
    if status not in ("failed", "held"):
        raise Invalid("Only what has failed or is held can be sent again or discarded.")
    if delivery_id is None:
        return OutboxRow.status == status
    return and_(OutboxRow.status == status, OutboxRow.id == (delivery_id if 0 < delivery_id <= MAX_ID else 0))


def retry_deliveries(site: Site, actor: Actor, status: Status, delivery_id: int | None = None) -> int:
    """One, or all of that status. Says how many: those whose mail server or endpoint is not set up stay as they are."""
    require_site_admin(actor)
    with site.database.write() as session:
        settings = load_settings(session.connection())
        lanes = [webhook_lane(endpoint.name) for endpoint in settings.endpoints if not endpoint.is_gone]
        lanes += [MAIL_LANE] if settings.smtp else []
        again = update(OutboxRow).where(_chosen(status, delivery_id), OutboxRow.lane.in_(lanes))
        fresh = again.values(status="pending", attempts=0, next_attempt_at=site.now(), last_error=None)
        if count := session.connection().execute(fresh).rowcount:
            audit(session, actor, f"Queued {count:,} of the {status} deliveries")
        return count


def discard_deliveries(site: Site, actor: Actor, status: Status, delivery_id: int | None = None) -> int:
    require_site_admin(actor)
    with site.database.write() as session:
        # The row stays, so that its request's history does not pass it off as sent.
        discard = update(OutboxRow).where(_chosen(status, delivery_id)).values(status="discarded", body="")
        if count := session.connection().execute(discard).rowcount:
            audit(session, actor, f"Discarded {count:,} of the {status} deliveries")
        return count
