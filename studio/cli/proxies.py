"""Whose X-Forwarded headers the server believes. Waitress itself takes one address, and compares it as text."""

import re
import socket
from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import click
from waitress.proxy_headers import proxy_headers_middleware

Network = IPv4Network | IPv6Network

_HEADERS = {"x-forwarded-for", "x-forwarded-proto", "x-forwarded-host"}
# The system would read a name of only numbers, such as 10.1, as some address.
_NAME = re.compile(r"([\w-]{1,63}\.)*[A-Za-z][\w-]{0,62}\.?", re.ASCII)


def proxy_networks(_context: click.Context, _option: click.Parameter, given: Iterable[str]) -> list[Network]:
    return [network for text in given for part in text.split(",") for network in _networks(part.strip())]


def _networks(text: str) -> list[Network]:
    if text == "*":
        return [ip_network("0.0.0.0/0"), ip_network("::/0")]
    if _NAME.fullmatch(text):
        try:
            return [ip_network(entry[4][0]) for entry in socket.getaddrinfo(text, None, type=socket.SOCK_STREAM)]
        except OSError:
            raise click.BadParameter(f"The name {text} could not be found.") from None
    try:
        network = ip_network(text)
    except ValueError:
        raise click.BadParameter(
            f"“{text}” is not an address, a range or a host name, like 127.0.0.1, 10.1.0.0/16 or localhost."
        ) from None
    if network.is_unspecified or getattr(network.network_address, "ipv4_mapped", None):
        raise click.BadParameter(f"No connection comes from {text}. Give the proxy's own address.")
    return [network]


def behind_proxies(app: WSGIApplication, proxies: list[Network]) -> WSGIApplication:
    """Anyone else's forwarding headers are removed."""
    believing = proxy_headers_middleware(app, trusted_proxy="*", trusted_proxy_headers=_HEADERS)
    ignoring = proxy_headers_middleware(app)

    def choose(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        peer = ip_address(environ["REMOTE_ADDR"])
        return (believing if any(peer in network for network in proxies) else ignoring)(environ, start_response)

    return choose
