"""Writing mail and webhooks to the outbox, in the transaction that causes them.

What is written while its mail server or endpoint is not set up is *held*: admins see it, and it goes out only if
one of them says so.
"""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, bindparam, insert, select, text

from engine.definition.keys import fold
from engine.messages import say
from engine.run.history.events import Email, Event, Webhook
from engine.store.site.password_links import LinkKind
from engine.store.site.settings import SiteSettings
from engine.store.tables.delivery import ABOUT_WAITING, GOING_NOWHERE, OutboxRow

# `email`, `outside` (to an address) and `webhook` come from activities.
# A `notice` is the site's own, and about no request.
Kind = Literal["email", "outside", "webhook", "waiting", "digest", "notice", "invitation", "reset", "test"]
Status = Literal["pending", "held", "failed", "discarded", "sent"]

MAIL_LANE = "mail"
_INSERT = insert(OutboxRow)
_UNSENT = select(OutboxRow.created_at, OutboxRow.recipient, OutboxRow.subject).where(
    OutboxRow.request_id == bindparam("request_id"), OutboxRow.kind != "waiting", text(GOING_NOWHERE)
)


class Notice(NamedTuple):
    to: frozenset[str]
    subject: str
    text: str


class Unsent(NamedTuple):
    """A mail or call of an activity that is not on its way. `at` is that of its event."""

    at: datetime
    recipient: str
    subject: str


def enqueue(
    connection: Connection,
    request_id: int,
    title: str,
    events: Iterable[Event],
    waiting: Notice | None,
    settings: SiteSettings,
    now: datetime,
    is_discreet: bool = False,
) -> None:
    """One statement, or none if there is nothing to send. `is_discreet` says whether to leave recipients unnamed."""
    rows: list[dict[str, Any]] = []

    def add(kind: Kind, notice: Notice, set_up: object, at: datetime) -> None:
        status: Status = "pending" if set_up else "held"
        rows.extend(_row(kind, name, notice.subject, notice.text, at, request_id, status) for name in sorted(notice.to))

    for event in events:
        if isinstance(event, Email):
            add("email", Notice(event.to, event.subject, event.text), settings.smtp, event.at)
            add("outside", Notice(event.addresses, event.subject, event.text), settings.smtp, event.at)
        elif isinstance(event, Webhook):
            call = Notice(frozenset((event.endpoint,)), title, _webhook_body(request_id, event))
            add("webhook", call, settings.working_endpoint(event.endpoint), event.at)
    if waiting:
        add("waiting", waiting, True, now)
    if is_discreet:
        rows = [row | {"is_discreet": row["kind"] != "webhook"} for row in rows]
    _insert(connection, rows)


def unsent_of(connection: Connection, request_id: int) -> set[Unsent]:
    return {Unsent(*row) for row in connection.execute(_UNSENT, {"request_id": request_id})}


def enqueue_links(connection: Connection, kind: LinkKind, names: Iterable[str], now: datetime) -> None:
    """The link itself is made when the mail is sent, so that it is never stored."""
    subject = say("Your invitation to Waypost") if kind == "invitation" else say("Choose a new password for Waypost")
    _insert(connection, [_row(kind, name, subject, "", now) for name in names])


def enqueue_notice(connection: Connection, notice: Notice, now: datetime) -> None:
    _insert(connection, [_row("notice", name, notice.subject, notice.text, now) for name in sorted(notice.to)])


def enqueue_waiting(connection: Connection, waits: Mapping[str, Iterable[int]], now: datetime) -> None:
    """One mail to each person, about these requests. It holds only their numbers, and is worded when it is sent."""
    numbers = {name: " ".join(map(str, sorted(ids))) for name, ids in sorted(waits.items())}
    subject = say("Waiting for you")
    _insert(connection, [_row("waiting", name, subject, ids, now) for name, ids in numbers.items()])


def enqueue_digest(connection: Connection, name: str, now: datetime) -> None:
    """It is worded when it is sent."""
    _insert(connection, [_row("digest", name, say("Waiting for you"), "", now)])


def enqueue_test(connection: Connection, recipient: str, subject: str, now: datetime) -> int:
    row = _row("test", recipient, subject, "", now)
    return connection.execute(_INSERT.returning(OutboxRow.id), row).scalar_one()


def is_superseded(connection: Connection, outbox_id: int, request_id: int, recipient: str) -> bool:
    """Whether a later mail tells the same person that the same request waits."""
    same = select(OutboxRow.id).filter_by(request_id=request_id, recipient=recipient).where(text(ABOUT_WAITING))
    return connection.scalar(same.where(OutboxRow.id > outbox_id).limit(1)) is not None


def webhook_lane(endpoint: str) -> str:
    return f"webhook {fold(endpoint)}"


def _insert(connection: Connection, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(_INSERT, rows)


def _row(
    kind: Kind, to: str, subject: str, body: str, now: datetime, request_id: int | None = None, status: str = "pending"
) -> dict[str, Any]:
    return {
        "message_id": uuid4().hex,
        "request_id": request_id,
        "kind": kind,
        "lane": webhook_lane(to) if kind == "webhook" else MAIL_LANE,
        "recipient": to,
        "subject": subject,
        "body": body,
        "created_at": now,
        "status": status,
        "attempts": 0,
        "next_attempt_at": now,
    }


def _webhook_body(request_id: int, event: Webhook) -> str:
    data = {"request": request_id, "activity": event.activity, **event.payload}
    return json.dumps({"type": "request.activity", "timestamp": event.at.isoformat(), "data": data}, ensure_ascii=False)
