"""Where Waitress's handling of one connection does not suit us."""

import socket
from contextlib import suppress

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from studio.spool import LEFT_OUT, NoRoom, Spool

MAX_IGNORED_BYTES = 2 * 1024**3


class _Body(Spool):
    """With the names that Waitress calls."""

    append = Spool.write

    def getfile(self) -> Spool:
        self.seek(0)
        return self


class _Parser(HTTPRequestParser):
    """A body that is too large, or has no room, is left out. The application refuses it in its own words."""

    is_too_large = False

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body()  # type: ignore[assignment]

    def received(self, data: bytes) -> int:
        try:
            consumed = super().received(data)
            if not isinstance(self.error, RequestEntityTooLarge):
                return consumed
            length = max(self.content_length, self.body_bytes_received)
        except NoRoom:
            self.headers, self.completed, length = {**self.headers, LEFT_OUT: "yes"}, True, 0
        self.close()
        self.is_too_large, self.error, self.body_rcv, self.expect_continue = True, None, None, False
        self.headers = {**self.headers, "CONTENT_LENGTH": str(length), "CONNECTION": "close"}
        return len(data)


class Channel(HTTPChannel):
    """A browser reads no answer until it has sent everything, so the rest of a refused body is read and ignored."""

    _may_ignore: int | None = None  # How many more bytes, once a body has been refused.
    _has_answered = False

    def parser_class(self, adjustments: object) -> _Parser:  # type: ignore[override]
        self._parser = _Parser(self.adj)
        return self._parser

    def received(self, data: bytes) -> bool:
        if self._may_ignore is not None:
            self._may_ignore -= len(data)
            self.will_close = self._may_ignore < 0
            return True
        is_taken = super().received(data)
        if is_taken and self._parser.is_too_large:
            self._may_ignore = MAX_IGNORED_BYTES
        return is_taken

    def handle_write(self) -> None:
        """Waitress spins while a thread is sending, and so keeps the GIL from that very thread. This waits for it."""
        with self.outbuf_lock:
            super().handle_write()

    def handle_close(self) -> None:
        if self._may_ignore is not None and self.will_close and not self._has_answered and self.socket:
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                self._has_answered, self.will_close = True, False
                return
        super().handle_close()
