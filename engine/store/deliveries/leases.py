"""Taking messages from the outbox. A claim is a lease: if its worker dies, it runs out and another takes over."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, and_, bindparam, delete, func, or_, select, text, update

from engine.store.deliveries.outbox import MAIL_LANE, MAIL_LANES, Kind, Status, Waiting, enqueue_test
from engine.store.tables.delivery import ABOUT_WAITING, OutboxRow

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


def _due(now: Any) -> ColumnElement[bool]:
    return and_(OutboxRow.status == "pending", OutboxRow.next_attempt_at <= now)


_CLAIMED = [getattr(OutboxRow, name) for name in Claim._fields]
_OLDEST = (
    select(OutboxRow.id)
    .where(_due(bindparam("now")), OutboxRow.lane == bindparam("lane"))
    .order_by(OutboxRow.next_attempt_at, OutboxRow.id)
    .limit(1)
    .with_for_update(skip_locked=True)
)
_LEASE = update(OutboxRow).filter_by(id=bindparam("one")).values(attempts=OutboxRow.attempts + 1).returning(*_CLAIMED)
_TAKE_UNTRIED = (
    delete(OutboxRow)
    # The sum keeps the database off the index of statuses, which holds everyone's mail.
    .where(text(ABOUT_WAITING), OutboxRow.recipient == bindparam("name"), OutboxRow.status + "" == "pending")
    .filter_by(attempts=0)
    .returning(*_CLAIMED)
)


def due_by_lane(connection: Connection, now: datetime) -> dict[str, int]:
    counts = select(OutboxRow.lane, func.count()).where(_due(now)).group_by(OutboxRow.lane)
    due = Counter[str]()
    for lane, count in connection.execute(counts):
        due[MAIL_LANE if lane in MAIL_LANES else lane] += count
    return due


def not_under_way(now: datetime) -> ColumnElement[bool]:
    return or_(OutboxRow.lease.is_(None), OutboxRow.next_attempt_at <= now)


def mails_under_way(connection: Connection, now: datetime) -> int:
    """Nobody else counts them until the transaction ends, so that two cannot both take the last free connection."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MAIL_LOCK)))
    # The upper bound keeps the count off the mails that wait for a later try. It allows for another host's clock.
    leased = OutboxRow.lease.is_not(None), OutboxRow.next_attempt_at > now, OutboxRow.next_attempt_at < now + 2 * LEASE
    mails = (
        select(func.count()).select_from(OutboxRow).filter_by(status="pending").where(OutboxRow.lane.in_(MAIL_LANES))
    )
    return connection.execute(mails.where(*leased)).scalar_one()


def claim(connection: Connection, lane: str, now: datetime, *, has_connection: bool = False) -> Claim | None:
    """A sender that `has_connection` is about to settle a claim, whose place the new one takes."""
    if lane == MAIL_LANE and mails_under_way(connection, now) - has_connection >= MAIL_CONNECTIONS:
        return None
    for each in MAIL_LANES if lane == MAIL_LANE else (lane,):
        if oldest := connection.scalar(_OLDEST, {"lane": each, "now": now}):
            claimed = _lease(connection, oldest, now)
            return _gathered(connection, claimed) if (claimed.kind, claimed.attempts) == ("waiting", 1) else claimed
    return None


def _gathered(connection: Connection, claimed: Claim) -> Claim:
    """With the person's other waiting mails that have not been tried."""
    others = [Claim(*row) for row in connection.execute(_TAKE_UNTRIED, {"name": claimed.recipient})]
    if not others:
        return claimed
    latest = max((claimed, *others), key=lambda row: (row.created_at, row.id))
    mails = {row.id: Waiting(row.subject, row.body, row.request_id, row.is_discreet) for row in (claimed, *others)}
    numbers = {number for mail in mails.values() for number in mail.numbers()}
    whole = (mails[latest.id] if len(numbers) == 1 else Waiting.about(numbers))._asdict()
    connection.execute(update(OutboxRow).filter_by(id=claimed.id).values(**whole, created_at=latest.created_at))
    return claimed._replace(**whole, created_at=latest.created_at)


def reserve_for_test(connection: Connection, recipient: str, subject: str, now: datetime) -> Claim:
    """A test mail is sent by the page that asks. While this claim stands, workers leave a connection free for it."""
    return _lease(connection, enqueue_test(connection, recipient, subject, now), now)


def _lease(connection: Connection, outbox_id: int, now: datetime) -> Claim:
    return Claim(
        *connection.execute(_LEASE, {"one": outbox_id, "lease": uuid4().hex, "next_attempt_at": now + LEASE}).one()
    )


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
