"""Invitations and password resets, by one-time link."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.messages import readers_language, say
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.errors import NotFound
from engine.operations.inputs import storable
from engine.operations.people.accounts import active_account, existing_account, hash_password
from engine.operations.people.signing_in.passwords import store_password, within_limits
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.deliveries.outbox import enqueue_links
from engine.store.site.password_links import LIFETIMES, LinkKind, hash_token, issue_link, void_links
from engine.store.site.settings import load_settings
from engine.store.tables.delivery import OutboxRow
from engine.store.tables.people import Account, PasswordLink

MAX_RESETS_PER_NAME = 3
MAX_RESETS_PER_ADDRESS = 20
_CHANGED = say(
    "No new link was made: since that page was opened, one has been made or the account has changed. "
    "A link is shown only once, and a new one replaces it."
)


class Link(NamedTuple):
    name: str
    token: str
    kind: LinkKind
    good_for: str
    mailed_to: str | None


def give_link(session: Session, actor: Actor, account: Account, now: datetime) -> Link:
    connection = session.connection()
    kind: LinkKind = "reset" if account.password_hash else "invitation"
    if kind == "invitation" and not account.issuer:
        account.likely_language = readers_language.get()
    void_links(connection, account.name)
    mailed_to = account.email if account.email and load_settings(connection).smtp else None
    if mailed_to:
        enqueue_links(connection, kind, [account.name], now)
    token = issue_link(connection, account.id, kind, now, shown_to=actor.name or None)
    return Link(account.name, token, kind, LIFETIMES[kind].in_words, mailed_to)


def _links_made(session: Session, account: Account) -> str:
    made = select(PasswordLink.token_hash).filter_by(user_id=account.id).where(PasswordLink.shown_to.is_not(None))
    return fingerprint(set(session.scalars(made)), account.session_epoch, account.email)


def links_made(site: Site, actor: Actor, name: str) -> str:
    """The `seen` of `new_password_link`. It changes when an admin makes a link, and when one is used."""
    require_site_admin(actor)
    with site.database.read_session() as session:
        return _links_made(session, existing_account(session, name))


def new_password_link(site: Site, actor: Actor, name: str, seen: str | None = None) -> Link:
    """It voids the person's earlier links. Their password stays good until the link is used."""
    require_site_admin(actor)
    with site.database.write_session() as session:
        counters.lock(session, "people")
        account = active_account(session, name)
        require_as_seen(seen, _links_made(session, account), _CHANGED)
        audit(session, actor, say("Made a password link for %(name)s", name=account.name))
        return give_link(session, actor, account, site.now())


def readdress_links(session: Session, names: Collection[str], now: datetime) -> list[str]:
    """Call once these people's addresses have changed. Gives those whose invitation is mailed again.

    Their links are voided, since they may have gone to the wrong person.
    """
    connection = session.connection()
    mailed = select(OutboxRow.recipient).filter_by(kind="invitation").where(OutboxRow.status != "discarded")
    invited = select(Account.name).filter_by(password_hash=None, issuer=None, active=True)
    invited = invited.where(Account.name.in_(names), Account.email != "")
    invited = invited.where(Account.name.in_(mailed) | Account.id.in_(select(PasswordLink.user_id)))
    again = list(session.scalars(invited)) if load_settings(connection).smtp else []
    void_links(connection, *names)
    enqueue_links(connection, "invitation", again, now)
    return again


def ask_for_reset(site: Site, name_or_email: str, address: str) -> None:
    """Anyone may ask, so this ends the same way whether or not there is such a person, and never waits for mail."""
    typed, now = storable(name_or_email), site.now()
    named = or_(Account.folded_name == fold(typed), func.lower(Account.email) == func.lower(typed))
    with site.database.write_session() as session:
        # Counted apart from sign-ins, so that asking locks nobody out.
        if within_limits(
            session, now, f"reset {typed}", f"reset {address}", MAX_RESETS_PER_NAME, MAX_RESETS_PER_ADDRESS
        ):
            # Someone who only signs on must not get a password by asking: it would outlast their leaving the provider.
            may_ask = or_(Account.password_hash.is_not(None), Account.issuer.is_(None))
            asking = select(Account.name).where(named, may_ask, Account.active, Account.email != "")
            names = session.scalars(asking).all()
            if load_settings(session.connection()).smtp:
                enqueue_links(session.connection(), "reset", names, now)


def _holder(session: Session, token: str, now: datetime, *, lock: bool = False) -> Account:
    query = select(Account).join(PasswordLink).filter_by(token_hash=hash_token(token))
    query = query.where(PasswordLink.expires_at > now, Account.active)
    account = session.scalar(query.with_for_update() if lock else query)
    if account is None:
        raise NotFound(say("This link has been used, has been replaced or has expired. Ask for a new one."))
    return account


def link_holder(site: Site, token: str) -> Actor:
    """Looking does not use the link up, since mail scanners open links too."""
    with site.database.read_session() as session:
        return Actor.of(_holder(session, token, site.now()))


def follow_link(session: Session, token: str, now: datetime) -> Account:
    """The caller voids the link. Nobody can tell who follows one, so the log names the admin who also had it."""
    account = _holder(session, token, now, lock=True)
    admin = session.get_one(PasswordLink, hash_token(token)).shown_to
    if admin not in (None, account.name):
        who = {"name": account.name, "admin": admin}
        summary = say("The account %(name)s was opened by a link that %(admin)s made and saw", **who)
        audit(session, Actor.of(account), summary)
    return account


def use_link(site: Site, token: str, password: str) -> Actor:
    link_holder(site, token)  # Before the slow hash, which a stranger could otherwise make us compute.
    password_hash = hash_password(password)
    with site.database.write_session() as session:
        account = follow_link(session, token, site.now())
        store_password(session, account, password_hash)
        actor = Actor.of(account)
        audit(session, actor, say("Set their password by a link"))
        return actor
