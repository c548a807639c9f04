"""One-time links that set a password. Only their hashes are kept."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select

from engine.messages import say
from engine.store.tables.delivery import OutboxRow
from engine.store.tables.people import Account, PasswordLink

LinkKind = Literal["invitation", "reset"]


class Lifetime(NamedTuple):
    length: timedelta
    in_words: str


LIFETIMES: dict[str, Lifetime] = {
    "invitation": Lifetime(timedelta(days=7), say("7 days")),
    "reset": Lifetime(timedelta(hours=2), say("2 hours")),
}


def hash_token(token: str) -> str:
    """A fast hash is enough, since tokens are long and random."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def link_path(token: str) -> str:
    return f"/password/{token}"


def issue_link(connection: Connection, user_id: int, kind: str, now: datetime, shown_to: str | None = None) -> str:
    token = secrets.token_urlsafe(24)
    expires_at = now + LIFETIMES[kind].length
    link = {"token_hash": hash_token(token), "user_id": user_id, "expires_at": expires_at, "shown_to": shown_to}
    connection.execute(insert(PasswordLink), link)
    return token


def void_links(connection: Connection, *names: str) -> None:
    """Those given out, and those still to be mailed."""
    holders = select(Account.id).where(Account.name.in_(names))
    connection.execute(delete(PasswordLink).where(PasswordLink.user_id.in_(holders)))
    unsent = OutboxRow.status.in_(("pending", "held", "failed"))
    connection.execute(delete(OutboxRow).where(unsent, OutboxRow.kind.in_(LIFETIMES), OutboxRow.recipient.in_(names)))
