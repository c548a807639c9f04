"""Writing mail and webhooks to the outbox, in the transaction that causes them.

What is written while its mail server or endpoint is not set up is *held*: admins see it, and it goes out only if
one of them says so.
"""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple, get_args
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
# In the order in which they are served. They share the connections to the mail server.
MAIL_LANES = ("mail_reset", "mail_invitation", MAIL_LANE)
# A mail to more people than this is written as one row, which `crowds` spreads.
FEW = 10
CROWD_STATUS = {"pending": "to_spread", "held": "to_hold"}
# A waiting mail with so many numbers may stand for more.
MAX_GATHERED = 100

_INSERT = insert(OutboxRow)
_UNSENT = select(OutboxRow.created_at, OutboxRow.recipient, OutboxRow.subject).where(
    OutboxRow.request_id == bindparam("request_id"), OutboxRow.kind != "waiting", text(GOING_NOWHERE)
)


class Notice(NamedTuple):
    to: frozenset[str]
    subject: str
    text: str


class Waiting(NamedTuple):
    """A "waiting" mail, as far as it is worded before it is sent."""

    subject: str
    body: str
    request_id: int | None = None
    is_discreet: bool = False

    @classmethod
    def about(cls, numbers: Iterable[int]) -> "Waiting":
        return cls(say("Waiting for you"), " ".join(map(str, sorted(numbers)[:MAX_GATHERED])))

    def numbers(self) -> list[int]:
        return [self.request_id] if self.request_id else [*map(int, self.body.split())]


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
    settings: SiteSettings,
    is_discreet: bool = False,
) -> None:
    """One statement, or none if there is nothing to send. `is_discreet` says whether to leave recipients unnamed."""
    rows: list[dict[str, Any]] = []

    def add(kind: Kind, notice: Notice, set_up: object, at: datetime) -> None:
        status: Status = "pending" if set_up else "held"
        rows.extend(_rows(kind, notice, at, request_id, status))

    for event in events:
        if isinstance(event, Email):
            add("email", Notice(event.to, event.subject, event.text), settings.smtp, event.at)
            add("outside", Notice(event.addresses, event.subject, event.text), settings.smtp, event.at)
        elif isinstance(event, Webhook):
            call = Notice(frozenset((event.endpoint,)), title, _webhook_body(request_id, event))
            add("webhook", call, settings.working_endpoint(event.endpoint), event.at)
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


def enqueue_waiting(connection: Connection, readers: Mapping[Waiting, Iterable[str]], now: datetime) -> None:
    rows = [
        row | {"is_discreet": mail.is_discreet}
        for mail, names in readers.items()
        for row in _rows("waiting", Notice(frozenset(names), mail.subject, mail.body), now, mail.request_id, "pending")
    ]
    _insert(connection, rows)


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


def _lane(kind: Kind, to: str) -> str:
    if kind == "webhook":
        return webhook_lane(to)
    return f"{MAIL_LANE}_{kind}" if kind in get_args(LinkKind) else MAIL_LANE


def _rows(kind: Kind, notice: Notice, now: datetime, request_id: int | None, status: str) -> list[dict[str, Any]]:
    names = sorted(notice.to)
    if len(names) > FEW:
        names, status = ["\n".join(names)], CROWD_STATUS[status]
    return [_row(kind, name, notice.subject, notice.text, now, request_id, status) for name in names]


def _row(
    kind: Kind, to: str, subject: str, body: str, now: datetime, request_id: int | None = None, status: str = "pending"
) -> dict[str, Any]:
    return {
        "message_id": uuid4().hex,
        "request_id": request_id,
        "kind": kind,
        "lane": _lane(kind, to),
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
