"""Calling a webhook endpoint, signed as https://www.standardwebhooks.com describes."""

import base64
import secrets
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import ip_address, ip_network
from threading import Event, Timer
from urllib.parse import quote, urlsplit, urlunsplit

from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address
from standardwebhooks import Webhook

from engine.definition.addresses import ascii_host
from engine.delivery.attempts import NotDelivered, unreachable
from engine.delivery.tls import tls_context
from engine.messages import say, sentences
from engine.store.site.settings import Endpoint

TIME_LIMIT_SECONDS = 20
MAX_ADDRESSES_TRIED = 3
LONGEST_WAIT_SECONDS = 24 * 3600


class Gone(NotDelivered):
    """The receiver wants no more calls."""


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def _headers(in_force: Iterable[str], message_id: str, body: str) -> dict[str, str]:
    # The time of this attempt, and by the real clock: receivers refuse a signature that is minutes old.
    now = datetime.now(UTC)
    return {
        "content-type": "application/json",
        "user-agent": "Waypost",  # not a message
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(Webhook(secret).sign(message_id, now, body) for secret in in_force),
    }


def call_endpoint(
    endpoint: Endpoint, private_networks: Iterable[str], message_id: str, body: str, now: datetime
) -> None:
    url = urlsplit(endpoint.address)
    host, tls = ascii_host(url.hostname or ""), tls_context() if url.scheme == "https" else None
    port = url.port or (443 if tls else 80)
    target = quote(urlunsplit(("", "", url.path or "/", url.query, "")), safe="%/?:@!$&'()*+,;=")
    client = HTTPSConnection(host, port, context=tls) if tls else HTTPConnection(host, port)
    try:
        connection = _connect(_allowed_addresses(host, port, private_networks), port)
        with connection, closing(client), _time_limit(connection, TIME_LIMIT_SECONDS):
            # Handing over a connected socket leaves no second lookup of the name, which might answer differently.
            client.sock = tls.wrap_socket(connection, server_hostname=host) if tls else connection
            client.request("POST", target, body.encode(), _headers(endpoint.secrets(now), f"msg_{message_id}", body))
            with client.getresponse() as response:
                status, retry_after = response.status, response.getheader("Retry-After", "")
    except (OSError, HTTPException) as error:
        raise unreachable(host, error) from None
    if 300 <= status < 400:
        problem = say(
            "%(host)s answered with a redirect (%(status)s), which is not followed.", host=host, status=status
        )
        raise NotDelivered(sentences(problem, say("Use the new address.")))
    if status == 410:
        raise Gone(say("%(host)s answered with the status 410, so the endpoint was turned off.", host=host), final=True)
    if not 200 <= status < 300:
        problem = say("%(host)s answered with the status %(status)s.", host=host, status=status)
        raise NotDelivered(problem, wait=_wait_asked(retry_after))


def _wait_asked(retry_after: str) -> timedelta:
    """The header holds seconds or a date. Anything else asks for nothing."""
    try:
        seconds = (
            int(retry_after) if retry_after.isdigit() else parsedate_to_datetime(retry_after).timestamp() - time.time()
        )
    except (ValueError, OverflowError):
        seconds = 0
    return timedelta(seconds=min(max(seconds, 0), LONGEST_WAIT_SECONDS))


def _allowed_addresses(host: str, port: int, private_networks: Iterable[str]) -> list[str]:
    listed = [ip_network(network) for network in private_networks]
    found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    allowed = [ip for ip in found if any(ip_address(ip) in network for network in listed) or _is_public(ip, port)]
    if not allowed:
        problem = say("%(ip)s is a private address, and is not among those that webhooks may reach.", ip=found[0])
        raise NotDelivered(problem, final=True)
    return allowed[:MAX_ADDRESSES_TRIED]


def _is_public(ip: str, port: int) -> bool:
    try:
        get_ip_address(ip, port, allow_loopback=False)
    except InvalidIPAddress:
        return False
    return True


def _connect(addresses: list[str], port: int) -> socket.socket:
    try:
        return socket.create_connection((addresses[0], port), TIME_LIMIT_SECONDS)
    except OSError:
        if not addresses[1:]:
            raise
        return _connect(addresses[1:], port)


@contextmanager
def _time_limit(connection: socket.socket, seconds: float) -> Iterator[None]:
    """A socket's own timeout starts again with every byte, so a server that trickles would never meet it."""
    ran_out = Event()
    # A second handle on the connection, since starting TLS takes the first one away.
    with socket.fromfd(connection.fileno(), connection.family, connection.type) as handle:

        def cut() -> None:
            ran_out.set()
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = Timer(seconds, cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if ran_out.is_set():
                raise TimeoutError
