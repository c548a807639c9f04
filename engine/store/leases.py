"""Taking messages from the outbox. A claim is a lease: if its worker dies, it runs out and another takes over."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, and_, delete, func, select, update

from engine.store.outbox import Kind, Status
from engine.store.tables.delivery import OutboxRow

# A living worker renews its leases well within this.
LEASE = timedelta(minutes=2)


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


def _due(now: datetime) -> ColumnElement[bool]:
    return and_(OutboxRow.status == "pending", OutboxRow.next_attempt_at <= now)


def due_by_lane(connection: Connection, now: datetime) -> dict[str, int]:
    counts = select(OutboxRow.lane, func.count()).where(_due(now)).group_by(OutboxRow.lane)
    return dict(connection.execute(counts).all())


def claim(connection: Connection, lane: str, now: datetime) -> Claim | None:
    oldest = (
        select(OutboxRow.id)
        .where(_due(now), OutboxRow.lane == lane)
        .order_by(OutboxRow.next_attempt_at, OutboxRow.id)
        .limit(1)
        .with_for_update(skip_locked=True)
        .correlate(None)
    )
    row = connection.execute(
        update(OutboxRow)
        .where(OutboxRow.id == oldest.scalar_subquery(), _due(now))
        .values(lease=uuid4().hex, next_attempt_at=now + LEASE, attempts=OutboxRow.attempts + 1)
        .returning(*(getattr(OutboxRow, name) for name in Claim._fields))
    ).first()
    return Claim(*row) if row else None


def renew(connection: Connection, claims: Collection[Claim], now: datetime) -> None:
    ours = OutboxRow.id.in_(claimed.id for claimed in claims), OutboxRow.lease.in_(claimed.lease for claimed in claims)
    connection.execute(update(OutboxRow).where(*ours).values(next_attempt_at=now + LEASE))


def settle(connection: Connection, claimed: Claim, status: Status, at: datetime, error: str | None = None) -> None:
    """Does nothing if the lease has passed to another worker. A sent message keeps no copy of its text."""
    emptied = {"body": ""} if status == "sent" else {}
    still_ours = update(OutboxRow).filter_by(id=claimed.id, lease=claimed.lease)
    connection.execute(still_ours.values(status=status, next_attempt_at=at, lease=None, last_error=error, **emptied))


def drop(connection: Connection, claimed: Claim) -> None:
    connection.execute(delete(OutboxRow).filter_by(id=claimed.id, lease=claimed.lease))
