"""API tokens. A token acts as its owner, is shown once, and is kept only as a hash."""

import secrets
from datetime import datetime
from types import SimpleNamespace
from typing import NamedTuple, cast

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from engine.messages import say
from engine.operations.access import CONSOLE, Actor, audit
from engine.operations.errors import Forbidden, Invalid, NotFound
from engine.operations.inputs import checked_line
from engine.operations.people.accounts import active_account, own_account
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.database.prepared import Prepared
from engine.store.site.password_links import hash_token
from engine.store.tables.people import Account, ApiToken

MAX_TOKENS_PER_USER = 100
_CHANGED = say(
    "No new token was made, since your tokens have changed since that page was opened. "
    "A token is shown only once: if you missed it, revoke it and make another."
)

_COLUMNS = ("id", "name", "display_name", "is_admin", "is_designer", "session_epoch", "language", "likely_language")
_OWNER = Prepared(
    select(*(Account.__table__.c[name] for name in _COLUMNS))
    .join(ApiToken)
    .where(ApiToken.token_hash == bindparam("token_hash"), Account.active == bindparam("active"))
)


class TokenListing(NamedTuple):
    id: int
    label: str
    created_at: datetime


def create_token(site: Site, actor: Actor, label: str, *, owner: str | None = None, seen: str | None = None) -> str:
    """Only the command line may name another owner: a token would let a site admin decide as that person unseen."""
    if owner is not None and actor != CONSOLE:
        raise Forbidden(say("People make their own tokens, on their profile."))
    label = checked_line(label, "label")
    if not label:
        raise Invalid(say("Say what the token is for."), "label")
    token = f"wp_{secrets.token_urlsafe(32)}"
    with site.database.write_session() as session:
        counters.lock(session, "people")
        account = own_account(session, actor) if owner is None else active_account(session, owner)
        held = _tokens_of(session, account.id)
        require_as_seen(seen, fingerprint(held), _CHANGED)
        if len(held) >= MAX_TOKENS_PER_USER:
            full = say("One person has at most %(most)s tokens. Revoke one first.", most=MAX_TOKENS_PER_USER)
            raise Invalid(full, "label")
        session.add(ApiToken(user_id=account.id, label=label, token_hash=hash_token(token), created_at=site.now()))
        audit(session, actor, say("Made the API token “%(label)s” for %(name)s", label=label, name=account.name))
    return token


def _tokens_of(session: Session, user_id: int | None) -> list[TokenListing]:
    query = select(ApiToken.id, ApiToken.label, ApiToken.created_at).filter_by(user_id=user_id).order_by(ApiToken.id)
    return [TokenListing(*row) for row in session.execute(query)]


def list_tokens(site: Site, actor: Actor) -> list[TokenListing]:
    with site.database.read_session() as session:
        return _tokens_of(session, actor.id)


def revoke_token(site: Site, actor: Actor, token_id: int) -> None:
    with site.database.write_session() as session:
        own = session.scalars(select(ApiToken).filter_by(user_id=actor.id))
        token = next((token for token in own if token.id == token_id), None)
        if token is None:
            raise NotFound(say("You have no such token. It may have been revoked already."))
        session.delete(token)
        audit(session, actor, say("Revoked their API token “%(label)s”", label=token.label))


def actor_for_token(site: Site, token: str) -> Actor | None:
    with site.database.single_statements() as connection:
        rows = _OWNER.run(connection, {"token_hash": hash_token(token), "active": True})
    return Actor.of(cast(Account, SimpleNamespace(**dict(zip(_COLUMNS, rows[0], strict=True))))) if rows else None
