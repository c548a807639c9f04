"""A site admin's work on accounts: details, managers, roles and deactivation."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from engine.messages import say, say_in
from engine.operations.access import Actor, audit, label_of, require_site_admin
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_email, checked_line
from engine.operations.matching import page_matching
from engine.operations.paging import Page
from engine.operations.people.accounts import active_account, create_account, existing_account
from engine.operations.people.signing_in.links import Link, give_link, readdress_links
from engine.operations.people.signing_in.sessions import end_access
from engine.operations.requests.reseating import changing_people
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.site.people import sole_admin_of
from engine.store.tables.people import Account


@dataclass(frozen=True)
class Details:
    display_name: str = ""
    email: str = ""
    manager: str = ""
    is_admin: bool = False
    is_designer: bool = False


class User(NamedTuple):
    name: str
    details: Details
    active: bool
    has_password: bool
    signs_on: bool
    manager_is_gone: bool
    groups_unread: str | None

    @property
    def label(self) -> str:
        return self.details.display_name or self.name


def _user(account: Account, manager: Account | None) -> User:
    roles = (account.is_admin, account.is_designer)
    details = Details(account.display_name, account.email, manager.name if manager else "", *roles)
    ways_in = (account.password_hash is not None, account.issuer is not None)
    is_gone = manager is not None and not manager.active
    return User(account.name, details, account.active, *ways_in, is_gone, account.groups_unread)


def _stored(session: Session, account: Account) -> User:
    return _user(account, session.get(Account, account.manager_id) if account.manager_id else None)


def list_users(site: Site, actor: Actor, search: str = "", page: int = 1) -> Page[User]:
    require_site_admin(actor)
    manager = aliased(Account)
    query = select(Account, manager).outerjoin(manager, Account.manager_id == manager.id)
    searched = (Account.id, Account.name, Account.display_name, Account.email)
    with site.database.read_session() as session:
        return page_matching(session, query.order_by(Account.folded_name), searched, search, page, _user)


def open_user(site: Site, actor: Actor, name: str) -> User:
    require_site_admin(actor)
    with site.database.read_session() as session:
        return _stored(session, existing_account(session, name))


def invite_user(site: Site, actor: Actor, name: str, details: Details) -> Link:
    """The account has no password until its owner follows the link."""
    require_site_admin(actor)
    with site.database.write_session() as session, changing_people(site, session, actor):
        roles = {"is_admin": details.is_admin, "is_designer": details.is_designer}
        account = create_account(session, actor, name.strip(), details.display_name, **roles)
        _change(session, actor, account, details)
        return give_link(session, actor, account, site.now())


def update_user(site: Site, actor: Actor, name: str, details: Details, seen: str | None = None) -> bool:
    """`seen` is the fingerprint of the details that were shown. Gives whether their invitation is mailed again."""
    require_site_admin(actor)
    with site.database.write_session() as session, changing_people(site, session, actor):
        account = existing_account(session, name)
        before = _stored(session, account).details
        changed = say("Someone changed %(name)s while this page was open.", name=account.name)
        require_as_seen(seen, fingerprint(before), changed)
        _change(session, actor, account, details)
        return account.email != before.email and bool(readdress_links(session, [account.name], site.now()))


def _change(session: Session, actor: Actor, account: Account, details: Details) -> None:
    if account.is_admin and not details.is_admin:
        _keep_an_admin(session, account, "is_admin")
    display_name, email = checked_line(details.display_name, "display_name"), checked_email(details.email)
    manager = _manager_for(session, account, details.manager.strip())
    name, blank = account.name, say_in("an email address", "none")
    addresses = {"name": name, "old": account.email or blank, "new": email or blank}
    managed = manager and say("Made %(manager)s the manager of %(name)s", manager=manager.name, name=name)
    for attribute, value, summary in (
        ("display_name", display_name, say("Changed the full name of %(name)s", name=name)),
        ("email", email, say("Changed the email address of %(name)s from %(old)s to %(new)s", **addresses)),
        ("manager_id", manager and manager.id, managed or say("%(name)s no longer has a manager", name=name)),
        ("is_admin", details.is_admin, role_change(name, say("a site admin"), details.is_admin)),
        ("is_designer", details.is_designer, role_change(name, say("a designer"), details.is_designer)),
    ):
        if getattr(account, attribute) != value:
            setattr(account, attribute, value)
            audit(session, actor, summary)


def role_change(name: str, role: str, given: bool) -> str:
    who = {"name": name, "role": role}
    return say("Made %(name)s %(role)s", **who) if given else say("%(name)s is no longer %(role)s", **who)


def _manager_for(session: Session, account: Account, name: str) -> Account | None:
    if not name:
        return None
    manager = existing_account(session, name, "manager")
    if manager is account:
        raise Invalid(say("Nobody is their own manager."), "manager")
    return manager if manager.id == account.manager_id else active_account(session, name, "manager")


def _keep_an_admin(session: Session, leaving: Account, about: str | None = None) -> None:
    """Call with the people counter locked, or two admins could remove each other at once."""
    # An admin who has not taken up their invitation cannot sign in, and so does not count.
    others = select(Account.id).where(Account.is_admin, Account.active, Account.password_hash.is_not(None))
    if session.scalar(others.where(Account.id != leaving.id).limit(1)) is None:
        last = say("%(name)s is the last site admin who can sign in. Make someone else one first.", name=leaving.name)
        raise Invalid(last, about)


def set_active(site: Site, actor: Actor, name: str, active: bool) -> None:
    require_site_admin(actor)
    with site.database.write_session() as session, changing_people(site, session, actor):
        switch_account(session, actor, existing_account(session, name), active=active)


def switch_account(session: Session, actor: Actor, account: Account, *, active: bool) -> None:
    """Deactivating ends the person's sessions, links and API tokens for good. Call it within `changing_people`."""
    name = account.name
    if account.active == active:
        return
    if not active:
        if account.is_admin:
            _keep_an_admin(session, account)
        if orphans := sole_admin_of(session, account):
            who = {"name": name, "process": label_of(orphans[0])}
            last = say("%(name)s is the last active admin of %(process)s. Hand that on to someone.", **who)
            raise Invalid(last, "successor")
        end_access(session, account)
    account.active = active
    summary = say("Reactivated %(name)s", name=name) if active else say("Deactivated %(name)s", name=name)
    audit(session, actor, summary)
