"""What people change about themselves."""

from typing import NamedTuple

from engine.operations.access import Actor, audit
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_email, checked_line
from engine.operations.people.accounts import own_account
from engine.operations.people.signing_in import confirm_password
from engine.operations.site import Site
from engine.store import counters
from engine.store.password_links import void_links


class Profile(NamedTuple):
    display_name: str
    email: str
    wants_waiting_mail: bool


def my_profile(site: Site, actor: Actor) -> Profile:
    with site.database.read() as session:
        account = own_account(session, actor)
        return Profile(account.display_name, account.email, account.wants_waiting_mail)


def update_profile(site: Site, actor: Actor, profile: Profile, password: str = "", address: str = "") -> None:
    """A new email address takes the current password, because reset links go there."""
    display_name, email = checked_line(profile.display_name, "display_name"), checked_email(profile.email)
    email_changes = email != my_profile(site, actor).email
    if email_changes:
        if not password:
            raise Invalid("Give your current password to change your email address.", "current")
        confirm_password(site, actor, password, address)
    with site.database.write() as session:
        counters.advance(session, "people")
        account = own_account(session, actor)
        if account.display_name != display_name:
            audit(session, actor, f"Changed their full name to “{display_name}”")
        account.display_name, account.wants_waiting_mail = display_name, profile.wants_waiting_mail
        if email_changes:
            account.email = email
            void_links(session.connection(), account.name)
            audit(session, actor, "Changed their email address")
