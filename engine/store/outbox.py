"""Writing mail and webhooks to the outbox, in the transaction that causes them.

What is written while its mail server or endpoint is not set up is *held*: admins see it, and it goes out only if
one of them says so.
"""

import json
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, Literal
from uuid import uuid4

from sqlalchemy import Connection, insert

from engine.definition.keys import fold
from engine.run.events import Email, Event, Webhook
from engine.store.password_links import LinkKind
from engine.store.site_settings import SiteSettings
from engine.store.tables.delivery import OutboxRow

# `email` and `webhook` come from activities.
Kind = Literal["email", "webhook", "waiting", "invitation", "reset"]
Status = Literal["pending", "held", "failed", "sent"]

MAIL_LANE = "mail"
_INSERT = insert(OutboxRow)


def enqueue(
    connection: Connection,
    request_id: int,
    events: Iterable[Event],
    newly_waiting: Callable[[], Iterable[str]],
    now: datetime,
    *,
    settings: SiteSettings,
    title: str,
    state_label: str = "",
) -> None:
    """One statement, or none if there is nothing to send. `newly_waiting` is called only when mail is set up."""
    rows: list[dict[str, Any]] = []

    def add(kind: Kind, recipients: Iterable[str], subject: str, body: str, set_up: object) -> None:
        status: Status = "pending" if set_up else "held"
        rows.extend(_row(kind, name, subject, body, status, request_id, now) for name in sorted(recipients))

    for event in events:
        if isinstance(event, Email):
            add("email", event.to, event.subject, event.text, settings.smtp)
        elif isinstance(event, Webhook):
            endpoint = settings.working_endpoint(event.endpoint)
            add("webhook", [event.endpoint], title, _webhook_body(request_id, event), endpoint)
    if settings.smtp:
        where = f" in {state_label}" if state_label else ""
        add("waiting", newly_waiting(), f"Waiting for you: {title}", f"“{title}” is waiting for you{where}.", True)
    if rows:
        connection.execute(_INSERT, rows)


def enqueue_links(connection: Connection, kind: LinkKind, names: Iterable[str], now: datetime) -> None:
    """The link itself is made when the mail is sent, so that it is never stored."""
    subject = "Your invitation to Waypost" if kind == "invitation" else "Choose a new password for Waypost"
    if rows := [_row(kind, name, subject, "", "pending", None, now) for name in names]:
        connection.execute(_INSERT, rows)


def webhook_lane(endpoint: str) -> str:
    return f"webhook {fold(endpoint)}"


def _row(
    kind: Kind, recipient: str, subject: str, body: str, status: Status, request_id: int | None, now: datetime
) -> dict[str, Any]:
    return {
        "message_id": uuid4().hex,
        "request_id": request_id,
        "kind": kind,
        "lane": webhook_lane(recipient) if kind == "webhook" else MAIL_LANE,
        "recipient": recipient,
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
