"""Webhook endpoints. A process names one; its address and secret are the site's."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from ipaddress import ip_network

from sqlalchemy.orm import Session

from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.delivery.webhooks import new_secret
from engine.messages import list_of, say
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.administration.setting_checks import checked_url
from engine.operations.administration.site_setup import CHANGED, save_settings
from engine.operations.errors import Invalid, NotFound
from engine.operations.inputs import checked_line
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.site.settings import Endpoint, SiteSettings, change_endpoint, change_settings, lock_settings

MAX_ENDPOINTS = 100
MAX_NETWORKS = 100
SECRETS_OVERLAP = timedelta(days=1)


@contextmanager
def _locked_settings(site: Site, actor: Actor) -> Iterator[tuple[Session, SiteSettings]]:
    require_site_admin(actor)
    with site.database.write_session() as session:
        yield session, lock_settings(session)


def endpoint_shown(endpoint: Endpoint) -> str:
    """The `seen` for moving or removing it."""
    return fingerprint(endpoint.address, endpoint.is_gone)


def secret_shown(endpoint: Endpoint) -> str:
    return fingerprint(endpoint.secret)


def existing_endpoint(settings: SiteSettings, name: str) -> Endpoint:
    endpoint = settings.endpoint(name)
    if endpoint is None:
        raise NotFound(say("There is no endpoint called %(name)s.", name=name[:60]))
    return endpoint


def add_endpoint(site: Site, actor: Actor, name: str, address: str) -> Endpoint:
    with _locked_settings(site, actor) as (session, settings):
        name = checked_line(name, "name", MAX_LABEL_LENGTH)
        if not name:
            raise Invalid(say("Give the name that processes use for this endpoint."), "name")
        if settings.endpoint(name):
            raise Invalid(say("There is an endpoint called %(name)s already.", name=name), "name")
        if len(settings.endpoints) >= MAX_ENDPOINTS:
            raise Invalid(say("A site has at most %(most)s endpoints.", most=MAX_ENDPOINTS))
        url = checked_url(address, "address")
        endpoint = Endpoint(name=name, address=url.geturl(), secret=new_secret())
        change_settings(session, endpoints=(*settings.endpoints, endpoint))
        audit(session, actor, say("Added the webhook endpoint %(name)s, at %(host)s", name=name, host=url.hostname))
        return endpoint


def move_endpoint(site: Site, actor: Actor, name: str, address: str, seen: str | None = None) -> None:
    """It also turns on one that a 410 turned off."""
    with _locked_settings(site, actor) as (session, settings):
        endpoint, url = existing_endpoint(settings, name), checked_url(address, "address")
        require_as_seen(seen, endpoint_shown(endpoint), CHANGED)
        change_endpoint(session, endpoint, address=url.geturl(), is_gone=False)
        summary = say("Moved the webhook endpoint %(name)s to %(host)s", name=endpoint.name, host=url.hostname)
        audit(session, actor, summary)


def renew_secret(site: Site, actor: Actor, name: str, seen: str | None = None) -> None:
    """A repeat would push out the secret that the receiver still uses, so it is refused."""
    with _locked_settings(site, actor) as (session, settings):
        endpoint = existing_endpoint(settings, name)
        require_as_seen(seen, secret_shown(endpoint), say("The secret has been replaced already. This is the new one."))
        former = {"former_secret": endpoint.secret, "former_secret_until": site.now() + SECRETS_OVERLAP}
        change_endpoint(session, endpoint, secret=new_secret(), **former)
        audit(session, actor, say("Replaced the secret of the webhook endpoint %(name)s", name=endpoint.name))


def remove_endpoint(site: Site, actor: Actor, name: str, seen: str | None = None) -> None:
    with _locked_settings(site, actor) as (session, settings):
        endpoint = existing_endpoint(settings, name)
        require_as_seen(seen, endpoint_shown(endpoint), CHANGED)
        change_settings(session, endpoints=[other for other in settings.endpoints if other != endpoint])
        audit(session, actor, say("Removed the webhook endpoint %(name)s", name=endpoint.name))


def allow_private_networks(site: Site, actor: Actor, networks: Iterable[str], seen: str | None = None) -> None:
    """The whole list of private addresses and ranges that webhooks may reach."""
    require_site_admin(actor)
    listed = tuple(dict.fromkeys(map(_network, networks)))
    if len(listed) > MAX_NETWORKS:
        raise Invalid(say("List at most %(most)s addresses or ranges.", most=MAX_NETWORKS), "networks")
    summary = say("Webhooks may reach these private addresses: %(listed)s", listed=list_of(listed) or say("none"))
    save_settings(site, actor, summary, seen, private_networks=listed)


def _network(text: str) -> str:
    try:
        network = ip_network(text)
    except ValueError:
        wrong = say("“%(text)s” is not an IP address or range, like 10.1.2.3 or 10.1.0.0/16.", text=text[:60])
        raise Invalid(wrong, "networks") from None
    return str(network.network_address if network.num_addresses == 1 else network)
