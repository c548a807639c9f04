"""Sending a test mail at once, over one of the connections that the workers share."""

import time

from engine.delivery.attempts import NotDelivered
from engine.delivery.mail import Mail, send_mail
from engine.messages import readers_language, say
from engine.operations.access import Actor
from engine.operations.administration.going_live import NOT_LIVE
from engine.operations.administration.site_setup import open_settings
from engine.operations.errors import Invalid
from engine.operations.people.profile import my_profile
from engine.operations.site import Site
from engine.store.deliveries import leases
from engine.store.site.liveness import is_live

PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.2


def send_test_mail(site: Site, actor: Actor) -> str:
    """To the admin, who waits for the server's answer. Gives the address."""
    settings, email = open_settings(site, actor), my_profile(site, actor).email
    if not settings.smtp:
        raise Invalid(say("Save the mail settings first."))
    if not email:
        raise Invalid(say("The test goes to you, and you have no email address. Add one on your profile."))
    with site.database.write_connection() as connection:
        if not is_live(connection):
            raise Invalid(NOT_LIVE)
        claim = leases.reserve_for_test(connection, actor.name, say("A test from Waypost"), site.now())
    try:
        _wait_for_a_connection(site)
        text = say("Mail from %(address)s works.", address=settings.address)
        mail = Mail(claim.message_id, site.now(), email, claim.subject, text, readers_language.get())
        send_mail(settings.smtp, settings.address, mail, PATIENCE_SECONDS)
        return email
    except NotDelivered as failure:
        raise Invalid(str(failure)) from None
    finally:
        with site.database.write_connection() as connection:
            leases.drop(connection, claim)


def _wait_for_a_connection(site: Site) -> None:
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < give_up_at:
        with site.database.write_connection() as connection:
            if leases.mails_under_way(connection, site.now()) <= leases.MAIL_CONNECTIONS:
                return
        time.sleep(_POLL_SECONDS)
    raise Invalid(say("The mail server is slow to answer, and busy with other mail. Try again later."))
