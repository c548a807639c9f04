"""What an attempt at sending has in common, whether by mail or by webhook."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Timer

MAX_REASON_LENGTH = 300


class NotDelivered(Exception):
    """The message is a sentence for a site admin. It may quote a server, so it is cut short and made printable."""

    def __init__(self, reason: str, *, final: bool = False, wait: timedelta = timedelta()) -> None:
        super().__init__("".join(c if c.isprintable() else " " for c in reason[:MAX_REASON_LENGTH]))
        self.final = final  # Trying again would not help.
        self.wait = wait  # The receiver asked to be left alone for so long.


def unreachable(host: str, error: Exception) -> NotDelivered:
    match error:
        case TimeoutError():
            return NotDelivered(f"{host} did not answer in time.")
        case socket.gaierror():
            return NotDelivered(f"The name {host} could not be found.")
        case ssl.SSLCertVerificationError():
            return NotDelivered(f"The certificate of {host} is not trusted: {error.verify_message}.")
    return NotDelivered(f"The connection to {host} failed: {getattr(error, 'strerror', None) or error}.")


@contextmanager
def time_limit(connection: socket.socket, seconds: float) -> Iterator[None]:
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
