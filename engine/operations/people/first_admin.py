"""The one-time link that creates a site's first admin."""

import hmac
import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.messages import say
from engine.operations.access import CONSOLE, Actor
from engine.operations.errors import NotFound
from engine.operations.people.accounts import SETUP_TOKEN, create_account, has_admin, hash_password
from engine.operations.site import Site
from engine.store.site.password_links import hash_token
from engine.store.tables.site import SiteSetting


def needs_first_admin(site: Site) -> bool:
    with site.database.read_session() as session:
        return not has_admin(session)


def issue_setup_token(site: Site) -> str | None:
    """The secret of the one-time link that creates the first admin, unless there is one. It voids any earlier."""
    token = secrets.token_urlsafe(24)
    with site.database.write_session() as session:
        if has_admin(session):
            return None
        session.merge(SiteSetting(name=SETUP_TOKEN, value=hash_token(token)))
    return token


def check_setup_token(site: Site, token: str) -> None:
    with site.database.read_session() as session:
        _check_setup_token(session, token)


def _check_setup_token(session: Session, token: str) -> None:
    expected = session.scalar(select(SiteSetting.value).filter_by(name=SETUP_TOKEN).with_for_update())
    if not expected or not hmac.compare_digest(expected, hash_token(token)):
        raise NotFound(say("This setup link has been used or replaced. Sign in, or use the console's newest link."))


def create_first_admin(site: Site, token: str, name: str, password: str) -> Actor:
    columns = {"password_hash": hash_password(password), "is_admin": True, "is_designer": True}
    with site.database.write_session() as session:
        _check_setup_token(session, token)
        return Actor.of(create_account(session, CONSOLE, name, "", **columns))
