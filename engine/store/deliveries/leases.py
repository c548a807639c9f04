"""Taking messages from the outbox. A claim is a lease: if its worker dies, it runs out and another takes over."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, and_, delete, func, or_, select, update

from engine.store.deliveries.outbox import MAIL_LANE, Kind, Status, enqueue_test
from engine.store.tables.delivery import OutboxRow

# A living worker renews its leases well within this.
LEASE = timedelta(minutes=2)
# For the whole site. Exchange Online refuses a fourth.
MAIL_CONNECTIONS = 3
_MAIL_LOCK = 0x57AA


class Claim(NamedTuple):
    id: int
    lease: str
    message_id: str
    request_id: int | None
    kind: Kind
    recipient: str
    subject: str
    body: str
    created_at: datetime
    attempts: int  # This one included.
    is_discreet: bool = False


def _due(now: datetime) -> ColumnElement[bool]:
    return and_(OutboxRow.status == "pending", OutboxRow.next_attempt_at <= now)


def due_by_lane(connection: Connection, now: datetime) -> dict[str, int]:
    counts = select(OutboxRow.lane, func.count()).where(_due(now)).group_by(OutboxRow.lane)
    return dict(connection.execute(counts).all())


def not_under_way(now: datetime) -> ColumnElement[bool]:
    return or_(OutboxRow.lease.is_(None), OutboxRow.next_attempt_at <= now)


def mails_under_way(connection: Connection, now: datetime) -> int:
    """Nobody else counts them until the transaction ends, so that two cannot both take the last free connection."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MAIL_LOCK)))
    # The upper bound keeps the count off the mails that wait for a later try. It allows for another host's clock.
    leased = OutboxRow.lease.is_not(None), OutboxRow.next_attempt_at > now, OutboxRow.next_attempt_at < now + 2 * LEASE
    mails = select(func.count()).select_from(OutboxRow).filter_by(status="pending", lane=MAIL_LANE)
    return connection.execute(mails.where(*leased)).scalar_one()


def claim(connection: Connection, lane: str, now: datetime) -> Claim | None:
    if lane == MAIL_LANE and mails_under_way(connection, now) >= MAIL_CONNECTIONS:
        return None
    oldest = (
        select(OutboxRow.id)
        .where(_due(now), OutboxRow.lane == lane)
        .order_by(OutboxRow.next_attempt_at, OutboxRow.id)
        .limit(1)
        .with_for_update(skip_locked=True)
        .correlate(None)
    )
    return _lease(connection, and_(OutboxRow.id == oldest.scalar_subquery(), _due(now)), now)


def reserve_for_test(connection: Connection, recipient: str, subject: str, now: datetime) -> Claim:
    """A test mail is sent by the page that asks. While this claim stands, workers leave a connection free for it."""
    claimed = _lease(connection, OutboxRow.id == enqueue_test(connection, recipient, subject, now), now)
    assert claimed
    return claimed


def _lease(connection: Connection, which: ColumnElement[bool], now: datetime) -> Claim | None:
    row = connection.execute(
        update(OutboxRow)
        .where(which)
        .values(lease=uuid4().hex, next_attempt_at=now + LEASE, attempts=OutboxRow.attempts + 1)
        .returning(*(getattr(OutboxRow, name) for name in Claim._fields))
    ).first()
    return Claim(*row) if row else None


def renew(connection: Connection, claims: Collection[Claim], now: datetime) -> None:
    ours = OutboxRow.id.in_(claimed.id for claimed in claims), OutboxRow.lease.in_(claimed.lease for claimed in claims)
    connection.execute(update(OutboxRow).where(*ours).values(next_attempt_at=now + LEASE))


def settle(connection: Connection, claimed: Claim, status: Status, at: datetime, error: str | None = None) -> bool:
    """False, with nothing done, if the lease has passed to another worker. A sent message keeps no copy of its text."""
    emptied = {"body": ""} if status == "sent" else {}
    still_ours = update(OutboxRow).filter_by(id=claimed.id, lease=claimed.lease)
    settled = still_ours.values(status=status, next_attempt_at=at, lease=None, last_error=error, **emptied)
    return connection.execute(settled).rowcount > 0


def drop(connection: Connection, claimed: Claim) -> None:
    connection.execute(delete(OutboxRow).filter_by(id=claimed.id, lease=claimed.lease))
