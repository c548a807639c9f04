"""What an attempt at sending has in common, whether by mail or by webhook."""

import socket
import ssl
from datetime import timedelta

from engine.delivery.tls import forget_authorities
from engine.messages import say

MAX_QUOTE_LENGTH = 250


class NotDelivered(Exception):
    """The message is a sentence for a site admin."""

    def __init__(self, message: str, *, final: bool = False, wait: timedelta = timedelta()) -> None:
        super().__init__(message)
        self.final = final  # Trying again would not help.
        self.wait = wait  # The receiver asked to be left alone for so long.


def quoted(said: object) -> str:
    """What another server said, cut short and made printable."""
    return "".join(c if c.isprintable() else " " for c in str(said)[:MAX_QUOTE_LENGTH]).strip()


def unreachable(host: str, error: BaseException | str) -> NotDelivered:
    match error:
        case TimeoutError():
            return NotDelivered(say("%(host)s did not answer in time.", host=host))
        case socket.gaierror():
            return NotDelivered(say("The name %(host)s could not be found.", host=host))
        case ssl.SSLCertVerificationError():
            forget_authorities()
            cause = error.verify_message
            return NotDelivered(say("The certificate of %(host)s is not trusted: %(cause)s.", host=host, cause=cause))
    cause = quoted(getattr(error, "strerror", None) or error)
    return NotDelivered(say("The connection to %(host)s failed: %(cause)s.", host=host, cause=cause))
