"""What an attempt at sending has in common, whether by mail or by webhook."""

import socket
import ssl
from datetime import timedelta

import idna

MAX_REASON_LENGTH = 300


class NotDelivered(Exception):
    """The message is a sentence for a site admin. It may quote a server, so it is cut short and made printable."""

    def __init__(self, reason: str, *, final: bool = False, wait: timedelta = timedelta()) -> None:
        super().__init__("".join(c if c.isprintable() else " " for c in reason[:MAX_REASON_LENGTH]))
        self.final = final  # Trying again would not help.
        self.wait = wait  # The receiver asked to be left alone for so long.


def unreachable(host: str, error: BaseException | str) -> NotDelivered:
    match error:
        case TimeoutError():
            return NotDelivered(f"{host} did not answer in time.")
        case socket.gaierror():
            return NotDelivered(f"The name {host} could not be found.")
        case ssl.SSLCertVerificationError():
            return NotDelivered(f"The certificate of {host} is not trusted: {error.verify_message}.")
    return NotDelivered(f"The connection to {host} failed: {getattr(error, 'strerror', None) or error}.")


def ascii_host(host: str) -> str:
    """Or a UnicodeError. Python's own codec is the old IDNA, which makes strasse.de of straße.de: someone else."""
    return (host.encode("idna") if host.isascii() else idna.encode(host, uts46=True)).decode()
