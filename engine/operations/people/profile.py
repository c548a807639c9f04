"""What people change about themselves."""

from typing import NamedTuple

from engine.definition.time.calendar import timezones
from engine.messages import languages, say
from engine.operations.access import Actor, audit
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_email, checked_line
from engine.operations.people.accounts import own_account
from engine.operations.people.signing_in.passwords import confirm_password
from engine.operations.requests.mail.digest import next_morning
from engine.operations.requests.reseating import changing_people
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.site.password_links import void_links
from engine.store.tables.people import Account

_CHANGED = say("Your profile was changed while this page was open.")


class Profile(NamedTuple):
    display_name: str
    email: str
    wants_waiting_mail: bool
    digest_zone: str = ""  # of a morning mail, or empty for none
    language: str = ""  # or empty for their browser's


def _profile_of(account: Account) -> Profile:
    zone, language = account.digest_zone or "", account.language or ""
    return Profile(account.display_name, account.email, account.wants_waiting_mail, zone, language)


def my_profile(site: Site, actor: Actor) -> Profile:
    with site.database.read_session() as session:
        return _profile_of(own_account(session, actor))


def note_browsers_language(site: Site, actor: Actor, language: str) -> None:
    with site.database.write_session() as session:
        own_account(session, actor).likely_language = language


def update_profile(
    site: Site, actor: Actor, profile: Profile, password: str = "", address: str = "", seen: str | None = None
) -> None:
    """A new email address takes the current password, because reset links go there."""
    display_name, email = checked_line(profile.display_name, "display_name"), checked_email(profile.email)
    if profile.digest_zone and profile.digest_zone not in timezones():
        raise Invalid(say("Choose a time zone from the list."), "digest_zone")
    if profile.language and profile.language not in languages():
        raise Invalid(say("Choose a language from the list."), "language")
    before = my_profile(site, actor)
    require_as_seen(seen, fingerprint(before), _CHANGED)
    if email != before.email:
        if not password:
            raise Invalid(say("Give your current password to change your email address."), "current")
        confirm_password(site, actor, password, address)
    with site.database.write_session() as session, changing_people(site, session, None):
        account = own_account(session, actor)
        require_as_seen(fingerprint(before), fingerprint(_profile_of(account)), _CHANGED)
        if account.display_name != display_name:
            audit(session, actor, say("Changed their full name to “%(display_name)s”", display_name=display_name))
        account.display_name, account.wants_waiting_mail = display_name, profile.wants_waiting_mail
        account.language = profile.language or None
        if profile.digest_zone != before.digest_zone:
            account.digest_zone = zone = profile.digest_zone or None
            account.digest_due = next_morning(site.now(), zone) if zone else None
        if email != before.email:
            account.email = email
            void_links(session.connection(), account.name)
            audit(session, actor, say("Changed their email address"))
