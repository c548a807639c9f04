"""The account that a provider's identity stands for. Only its issuer and subject ever decide that."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.keys import MAX_KEY_LENGTH, fold, is_person_name
from engine.operations.access import Actor, audit
from engine.operations.administration.sign_on_setup import provider_of
from engine.operations.errors import Conflict, Forbidden, Invalid
from engine.operations.inputs import checked_email, checked_line
from engine.operations.people.accounts import account_named, create_account, own_account
from engine.operations.people.password_links import holder_of
from engine.operations.people.provider import Identity
from engine.operations.site import Site
from engine.store import counters
from engine.store.password_links import void_links
from engine.store.site_settings import GroupClaim, load_settings
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, Member


class WaysIn(NamedTuple):
    has_password: bool
    is_linked: bool  # to the provider that is set up now


def ways_in(site: Site, actor: Actor) -> WaysIn:
    with site.database.read() as session:
        account, provider = own_account(session, actor), load_settings(session.connection()).provider
        return WaysIn(account.password_hash is not None, provider is not None and account.issuer == provider.issuer)


def sign_on(site: Site, identity: Identity) -> Actor:
    with site.database.write() as session:
        counters.lock(session, "people")
        account = _linked_to(session, identity) or _newcomer(session, identity)
        if not account.active:
            raise Forbidden("Your account here is deactivated. A site admin can reactivate it.")
        return _admit(session, account, identity)


def link_account(site: Site, actor: Actor, identity: Identity) -> Actor:
    with site.database.write() as session:
        counters.lock(session, "people")
        return _link(session, own_account(session, actor), identity)


def link_by_invitation(site: Site, token: str, identity: Identity) -> Actor:
    """A link that would set a password is used up for this instead, and ends the account's sessions likewise."""
    with site.database.write() as session:
        counters.lock(session, "people")
        account = holder_of(session, token, site.now(), lock=True)
        account.session_epoch += 1
        void_links(session.connection(), account.name)
        return _link(session, account, identity)


def unlink_account(site: Site, actor: Actor) -> None:
    with site.database.write() as session:
        counters.lock(session, "people")
        account = own_account(session, actor)
        if account.password_hash is None:
            raise Invalid("You have no password, so this is your only way in.")
        if account.issuer is not None:
            audit(session, actor, f"Unlinked their account from {account.issuer}")
        account.issuer = account.subject = None
        _fill_groups(session, account, GroupClaim(), {})


def _linked_to(session: Session, identity: Identity) -> Account | None:
    return session.scalar(select(Account).filter_by(issuer=identity.issuer, subject=identity.subject))


def _link(session: Session, account: Account, identity: Identity) -> Actor:
    if _linked_to(session, identity) not in (None, account):
        raise Conflict("This sign-on is linked to another account here already.")
    account.issuer, account.subject = identity.issuer, identity.subject
    audit(session, Actor.of(account), f"Linked their account to {identity.subject} at {identity.issuer}")
    return _admit(session, account, identity)


def _newcomer(session: Session, identity: Identity) -> Account:
    provider = provider_of(load_settings(session.connection()))
    advice = f"sign in with your password and link {provider.label} on your profile, or ask a site admin for a link."
    if not provider.creates_accounts:
        raise Forbidden(f"No account here is linked to this sign-on. If you have one, {advice}")
    offered = (_text(identity.claims, "preferred_username"), _email(identity.claims), identity.subject)
    name = next((name for name in offered if len(name) <= MAX_KEY_LENGTH and is_person_name(name)), None)
    if name is None:
        raise Forbidden(f"{provider.label} gave nothing that can be your user name. Ask a site admin to invite you.")
    if account_named(session, name):
        raise Conflict(f"There is an account called {name} already. If it is yours, {advice}")
    account = create_account(session, None, name, None, _text(identity.claims, "name"), admin=False, designer=False)
    account.issuer, account.subject = identity.issuer, identity.subject
    audit(session, Actor.of(account), f"Signed on for the first time, as {identity.subject} at {identity.issuer}")
    return account


def _admit(session: Session, account: Account, identity: Identity) -> Actor:
    email = _email(identity.claims)
    # Changing your own address takes a password, so without one it follows the provider.
    if account.password_hash is None and email not in ("", account.email):
        counters.advance(session, "people")
        account.email = email
        void_links(session.connection(), account.name)
        audit(session, Actor.of(account), "Sign-on set their email address")
    _fill_groups(session, account, load_settings(session.connection()).group_claim, identity.claims)
    return Actor.of(account)


def _text(claims: Mapping[str, Any], name: str) -> str:
    """Blank if it is unfit to keep, which is no reason to keep someone out."""
    with suppress(Invalid):
        if isinstance(claims.get(name), str):
            return checked_line(claims[name], name)
    return ""


def _email(claims: Mapping[str, Any]) -> str:
    with suppress(Invalid):
        if claims.get("email_verified") not in (False, "false"):
            return checked_email(_text(claims, "email"))
    return ""


def _values(claims: Mapping[str, Any], name: str) -> list[Any]:
    """Dots reach into an object, as in `realm_access.roles`, unless a claim has just that name."""
    found: Any = claims
    for part in [name] if name in claims else name.split("."):
        found = found.get(part) if isinstance(found, Mapping) else None
    return found if isinstance(found, list) else [found]


def _fill_groups(session: Session, account: Account, claim: GroupClaim, claims: Mapping[str, Any]) -> None:
    values = {value for value in _values(claims, claim.name) if isinstance(value, str)}
    ids = dict(session.execute(select(ProcessRow.key, ProcessRow.id)).all())
    keys = {process_id: key for key, process_id in ids.items()}
    wanted = {(ids[rule.process], fold(rule.group)) for rule in claim.rules if rule.value in values}
    members = session.scalars(select(Member).filter_by(user_id=account.id))
    held = {(member.process_id, member.folded_group): member for member in members}
    joins = sorted(wanted - held.keys())
    leaves = sorted(place for place, member in held.items() if member.by_claim and place not in wanted)
    if joins or leaves:
        counters.advance(session, "people")
    actor = Actor.of(account)
    for process_id, group in joins:
        session.add(Member(process_id=process_id, folded_group=group, user_id=account.id, by_claim=True))
        audit(session, actor, f"Sign-on added {account.name} to the group {group.upper()}", keys[process_id])
    for process_id, group in leaves:
        session.delete(held[process_id, group])
        audit(session, actor, f"Sign-on removed {account.name} from the group {group.upper()}", keys[process_id])
