"""Having another of the server's processes answer a request, so that its work takes nothing of this one's GIL."""

import hmac
import logging
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import BoundedSemaphore, Thread
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.test import run_wsgi_app

from engine.delivery.files import chunks_of
from studio.spool import Spool

MAX_AT_ONCE = 24  # fewer than a process's connections to the database
_SECRET_SECONDS = 10

log = logging.getLogger(__name__)


def _line(connected: socket.socket) -> Connection:
    connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return Connection(connected.detach())


class Relay:
    """One process calls `answer`, and to the others this is an application. Requests wait while that one restarts."""

    def __init__(self) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self._secret = secrets.token_bytes(32)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        with _line(socket.create_connection(self._listener.getsockname())) as line:
            line.send_bytes(self._secret)
            line.send({name: value for name, value in environ.items() if isinstance(value, str | int | tuple)})
            for chunk in chunks_of(environ["wsgi.input"]):
                line.send_bytes(chunk)
            line.send_bytes(b"")
            start_response(*line.recv())
            yield from iter(line.recv_bytes, b"")

    def answer(self, app: WSGIApplication) -> None:
        """For ever."""
        places = BoundedSemaphore(MAX_AT_ONCE)
        while True:
            with suppress(ConnectionError):
                line = _line(self._listener.accept()[0])
                Thread(target=self._answer_one, args=(app, line, places), name="waypost-web", daemon=True).start()

    def _answer_one(self, app: WSGIApplication, line: Connection, places: BoundedSemaphore) -> None:
        """An answer that fails half way lacks its empty last chunk, so the reader's connection is broken off too."""
        with line, Spool() as body:
            try:
                if not (line.poll(_SECRET_SECONDS) and hmac.compare_digest(line.recv_bytes(32), self._secret)):
                    return
                environ = line.recv() | {"wsgi.input": body, "wsgi.errors": sys.stderr}
                body.writelines(iter(line.recv_bytes, b""))
                body.seek(0)
                with places:
                    _send_answer(app, environ, line)
            except (EOFError, ConnectionError):
                pass  # The reader has gone.
            except Exception:
                log.exception("A request could not be answered.")


def _send_answer(app: WSGIApplication, environ: WSGIEnvironment, line: Connection) -> None:
    chunks, status, headers = run_wsgi_app(app, environ)
    try:
        line.send((status, [(name, str.__str__(value)) for name, value in headers]))
        for chunk in filter(None, chunks):
            line.send_bytes(chunk)
        line.send_bytes(b"")
    finally:
        if close := getattr(chunks, "close", None):
            close()
