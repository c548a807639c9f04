"""Email addresses and host names, as the network takes them."""

import re
from contextlib import suppress

from engine.messages import say

MAX_ADDRESS_LENGTH = 254

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[\w-]+(\.[\w-]+)*")


def ascii_host(host: str) -> str:
    """Or a UnicodeError. Python's own codec is the old IDNA, which makes strasse.de of straße.de: someone else."""
    if host.isascii():
        return host.encode("idna").decode()
    import idna  # Its tables are slow to load.

    return idna.encode(host, uts46=True).decode()


def ascii_address(address: str) -> str:
    """The address as SMTP takes it, or a ValueError."""
    if len(address) <= MAX_ADDRESS_LENGTH and _ADDRESS.fullmatch(address):
        local, _, domain = address.partition("@")
        with suppress(UnicodeError):
            return f"{local}@{ascii_host(domain)}"
    raise ValueError(say("“%(text)s” is not an email address. Write it like name@example.com.", text=address[:60]))


def is_address(text: str) -> bool:
    with suppress(ValueError):
        return bool(ascii_address(text))
    return False
