"""Giving each reader of a mail to many a row of their own, a few at a time, so that no decision waits long."""

from datetime import datetime
from hashlib import blake2b

from sqlalchemy import Connection, delete, func, insert, select, update

from engine.store.deliveries.outbox import CROWD_STATUS, MAIL_LANE
from engine.store.tables.delivery import OutboxRow

AT_ONCE = 50
# A process's own emails to crowds wait while so many are due, or everyone else's mail would queue behind them.
BACKLOG = 1_000

_READERS_STATUS = {of_crowd: status for status, of_crowd in CROWD_STATUS.items()}


def next_crowd(connection: Connection, now: datetime) -> int | None:
    crowds = select(OutboxRow.id).where(OutboxRow.status.in_(_READERS_STATUS)).order_by(OutboxRow.id).limit(1)
    at_once = (OutboxRow.kind == "waiting") | (OutboxRow.status == CROWD_STATUS["held"])
    if (first := connection.scalar(crowds)) is None:
        return None
    due = select(OutboxRow.id).filter_by(status="pending", lane=MAIL_LANE).where(OutboxRow.next_attempt_at <= now)
    has_room = (
        connection.execute(select(func.count()).select_from(due.limit(BACKLOG).subquery())).scalar_one() < BACKLOG
    )
    return first if has_room else connection.scalar(crowds.where(at_once))


def spread_some(connection: Connection, crowd_id: int, now: datetime) -> None:
    crowd = connection.execute(select(OutboxRow).filter_by(id=crowd_id).with_for_update()).first()
    if crowd is None:
        return
    names = crowd.recipient.split("\n", AT_ONCE)
    alike = crowd._asdict() | {"status": _READERS_STATUS[crowd.status], "next_attempt_at": now}
    del alike["id"]
    # A restored site gives each mail the id that it had.
    ids = {name: blake2b(f"{crowd.message_id} {name}".encode(), digest_size=16).hexdigest() for name in names[:AT_ONCE]}
    connection.execute(insert(OutboxRow), [alike | {"recipient": name, "message_id": ids[name]} for name in ids])
    if names[AT_ONCE:]:
        connection.execute(update(OutboxRow).filter_by(id=crowd_id).values(recipient=names[AT_ONCE]))
    else:
        connection.execute(delete(OutboxRow).filter_by(id=crowd_id))
