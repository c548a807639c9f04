"""The account that a provider's identity stands for. Only its issuer and subject ever decide that."""

from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.keys import MAX_KEY_LENGTH, is_person_name
from engine.messages import say, sentences
from engine.operations.access import Actor, audit
from engine.operations.administration.sign_on_setup import provider_of
from engine.operations.errors import Conflict, Forbidden, Invalid
from engine.operations.people.accounts import account_named, create_account, own_account
from engine.operations.people.sign_on.claimed_groups import follow_claim, set_claimed_groups
from engine.operations.people.sign_on.claims import email_claim, proven_domain, text_claim
from engine.operations.people.sign_on.provider import Identity
from engine.operations.people.signing_in.links import follow_link
from engine.operations.people.signing_in.sessions import end_access
from engine.operations.requests.reseating import changing_people
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.site.password_links import void_links
from engine.store.site.settings import load_settings
from engine.store.tables.people import Account


class WaysIn(NamedTuple):
    has_password: bool
    is_linked: bool  # to the provider that is set up now


def ways_in(site: Site, actor: Actor) -> WaysIn:
    with site.database.read_session() as session:
        account, provider = own_account(session, actor), load_settings(session.connection()).provider
        return WaysIn(account.password_hash is not None, provider is not None and account.issuer == provider.issuer)


def sign_on(site: Site, identity: Identity) -> Actor:
    with site.database.write_session() as session:
        counters.lock(session, "people")
        account = _linked_to(session, identity) or _newcomer(session, identity)
        if not account.active:
            raise Forbidden(say("Your account here is deactivated. A site admin can reactivate it."))
        return _admit(site, session, account, identity)


def link_account(site: Site, actor: Actor, identity: Identity) -> Actor:
    with site.database.write_session() as session:
        counters.lock(session, "people")
        return _link(site, session, own_account(session, actor), identity)


def link_by_invitation(site: Site, token: str, identity: Identity) -> Actor:
    """A link that would set a password is used up for this instead, and ends sessions and tokens likewise."""
    with site.database.write_session() as session:
        counters.lock(session, "people")
        account = follow_link(session, token, site.now())
        end_access(session, account)
        return _link(site, session, account, identity)


def unlink_account(site: Site, actor: Actor) -> None:
    with site.database.write_session() as session:
        counters.lock(session, "people")
        account = own_account(session, actor)
        if account.password_hash is None:
            raise Invalid(say("You have no password, so this is your only way in."))
        if account.issuer is not None:
            audit(session, actor, say("Unlinked their account from %(issuer)s", issuer=account.issuer))
        account.issuer = account.subject = None
        set_claimed_groups(site, session, actor, account, set())


def _linked_to(session: Session, identity: Identity) -> Account | None:
    return session.scalar(select(Account).filter_by(issuer=identity.issuer, subject=identity.subject))


def _link(site: Site, session: Session, account: Account, identity: Identity) -> Actor:
    if _linked_to(session, identity) not in (None, account):
        raise Conflict(say("This sign-on is linked to another account here already."))
    account.issuer, account.subject = identity.issuer, identity.subject
    summary = say("Linked their account to %(subject)s at %(issuer)s", subject=identity.subject, issuer=identity.issuer)
    audit(session, Actor.of(account), summary)
    return _admit(site, session, account, identity)


def _newcomer(session: Session, identity: Identity) -> Account:
    provider = provider_of(load_settings(session.connection()))
    advice = say(
        "If you have an account here, sign in with your password and link %(provider)s on your profile, "
        "or ask a site admin for a link.",
        provider=provider.label,
    )
    if not provider.creates_accounts:
        raise Forbidden(sentences(say("No account here is linked to this sign-on."), advice))
    if proven_domain(identity) not in provider.domains:
        stranger = say("Your sign-on did not confirm that you belong to a domain whose people get an account here.")
        raise Forbidden(sentences(stranger, advice))
    offered = (text_claim(identity.claims, "preferred_username"), email_claim(identity.claims), identity.subject)
    name = next((name for name in offered if len(name) <= MAX_KEY_LENGTH and is_person_name(name)), None)
    if name is None:
        raise Forbidden(say("Your sign-on gave nothing that can be your user name. Ask a site admin to invite you."))
    if account_named(session, name):
        raise Conflict(sentences(say("There is an account called %(name)s already.", name=name), advice))
    account = create_account(session, None, name, text_claim(identity.claims, "name"))
    account.issuer, account.subject = identity.issuer, identity.subject
    summary = say("Signed on for the first time, as %(who)s at %(issuer)s", who=account.subject, issuer=account.issuer)
    audit(session, Actor.of(account), summary)
    return account


def _admit(site: Site, session: Session, account: Account, identity: Identity) -> Actor:
    email = email_claim(identity.claims)
    # Changing your own address takes a password, so without one it follows the provider.
    if account.password_hash is None and email not in ("", account.email):
        with changing_people(site, session, None):
            account.email = email
        void_links(session.connection(), account.name)
        audit(session, Actor.of(account), say("Sign-on set their email address"))
    follow_claim(site, session, account, identity.claims)
    return Actor.of(account)
