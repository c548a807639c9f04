"""Sending a test mail at once, over one of the connections that the workers share."""

import time

from engine.delivery.attempts import NotDelivered
from engine.delivery.mail import Mail, send_mail
from engine.operations.errors import Invalid
from engine.operations.site import Site
from engine.store.deliveries import leases
from engine.store.site.liveness import is_live
from engine.store.site.settings import Smtp

PATIENCE_SECONDS = 30
_POLL_SECONDS = 0.2


def send_at_once(site: Site, smtp: Smtp, site_address: str, name: str, email: str) -> None:
    with site.database.write_connection() as connection:
        if not is_live(connection):
            raise Invalid("This site sends nothing until it is made the live one.")
        claim = leases.reserve_for_test(connection, name, "A test from Waypost", site.now())
    try:
        _wait_for_a_connection(site)
        mail = Mail(claim.message_id, site.now(), email, claim.subject, f"Mail from {site_address} works.")
        send_mail(smtp, site_address, mail, PATIENCE_SECONDS)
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
    raise Invalid("Every connection to the mail server is busy with other mail, and the server is slow to answer.")
