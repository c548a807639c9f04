"""The record of each attempt at sending. Once a message has failed, its tries are in the audit log too."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select

from engine.messages import say, sentences
from engine.store.deliveries.leases import Claim
from engine.store.deliveries.outbox import Status
from engine.store.tables.delivery import TryRow
from engine.store.tables.site import AuditEntry


class Try(NamedTuple):
    number: int
    at: datetime | None
    error: str | None  # None if it got through.


def message_name(outbox_id: int, kind: str, recipient: str, request_id: int | None, is_discreet: bool) -> str:
    """It leaves out the subject, which may hold a request's data."""
    if kind == "webhook":
        name = say("webhook #%(id)s to %(recipient)s", id=outbox_id, recipient=recipient)
    elif is_discreet:
        name = say("mail #%(id)s", id=outbox_id)
    else:
        name = say("mail #%(id)s to %(recipient)s", id=outbox_id, recipient=recipient)
    return say("%(message)s (request #%(id)s)", message=name, id=request_id) if request_id else name


def record(connection: Connection, claim: Claim, status: Status, error: str | None, now: datetime) -> None:
    number = (connection.scalar(select(func.max(TryRow.number)).filter_by(outbox_id=claim.id)) or 0) + 1
    connection.execute(insert(TryRow), {"outbox_id": claim.id, "number": number, "at": now, "error": error})
    if error or number > 1:
        name = message_name(claim.id, claim.kind, claim.recipient, claim.request_id, claim.is_discreet)
        which = {"number": number, "message": name}
        summary = {
            "pending": say("Try %(number)s of %(message)s failed, and it will be tried again.", **which),
            "failed": say("Try %(number)s of %(message)s failed, and it was given up on.", **which),
            "sent": say("Try %(number)s of %(message)s got through", **which),
        }[status]
        connection.execute(insert(AuditEntry), {"at": now, "summary": sentences(summary, error)})


def tries_of(connection: Connection, outbox_ids: Iterable[int]) -> dict[int, list[Try]]:
    """Oldest first."""
    found: dict[int, list[Try]] = {outbox_id: [] for outbox_id in outbox_ids}
    for row in connection.execute(select(TryRow).where(TryRow.outbox_id.in_(found)).order_by(TryRow.number)):
        found[row.outbox_id].append(Try(row.number, row.at, row.error))
    return found
