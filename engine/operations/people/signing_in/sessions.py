"""Browsers that are signed in, and ending a person's ways in."""

import secrets

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from engine.operations.access import Actor
from engine.operations.site import Site
from engine.store.site.password_links import hash_token, void_links
from engine.store.tables.people import Account, ApiToken, BrowserSession

MAX_SESSIONS_PER_USER = 100


def open_session(site: Site, actor: Actor) -> str:
    """Gives the secret for the cookie. Few people sign out, so the oldest session makes room."""
    token = secrets.token_urlsafe(24)
    own = select(BrowserSession.token_hash).filter_by(user_id=actor.id)
    oldest = own.order_by(BrowserSession.began_at.desc()).offset(MAX_SESSIONS_PER_USER - 1)
    with site.database.write_session() as session:
        session.execute(delete(BrowserSession).where(BrowserSession.token_hash.in_(oldest)))
        # The epoch is that of when the password was checked, so a reset in between ends this session too.
        row = BrowserSession(token_hash=hash_token(token), user_id=actor.id, epoch=actor.session_epoch)
        row.began_at = site.now()
        session.add(row)
    return token


def signed_in_actor(site: Site, token: str) -> Actor | None:
    holder = select(Account).join(BrowserSession).filter_by(token_hash=hash_token(token), epoch=Account.session_epoch)
    with site.database.read_session() as session:
        account = session.scalar(holder.where(Account.active))
        return Actor.of(account) if account else None


def end_session(site: Site, token: str) -> None:
    with site.database.write_session() as session:
        session.execute(delete(BrowserSession).filter_by(token_hash=hash_token(token)))


def end_access(session: Session, account: Account, *, keep_tokens: bool = False) -> None:
    """Ends the person's sessions, password links and API tokens."""
    account.session_epoch += 1
    void_links(session.connection(), account.name)
    if not keep_tokens:
        session.execute(delete(ApiToken).filter_by(user_id=account.id))
