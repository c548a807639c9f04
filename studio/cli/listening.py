"""Waitress, with a clean stop. Its own `run` drops the requests that are queued, arriving or partly answered."""

import logging
import time
from typing import Any

import click
from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from studio.app import MAX_BODY_BYTES
from studio.cli.connections import Channel
from studio.cli.proxies import Network, behind_proxies
from studio.cli.worker import WAKE_SECONDS, StopSignal

THREADS = 8
# A browser keeps up to six open, so the default of 100 would shut out the 18th person. select() takes 512 on Windows.
MAX_CONNECTIONS = 500
FINISH_SECONDS = 20
# A connection this new is about to bring a request, which a proxy would not send again.
FIRST_BYTE_SECONDS = 0.5


class Server:
    def __init__(self, app: Flask, host: str, port: int, proxies: list[Network]) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever a request waits for a thread.
        options: dict[str, Any] = {
            "max_request_body_size": MAX_BODY_BYTES + 1,  # The smallest that Waitress refuses.
            "threads": THREADS,
            "ident": "Waypost",
            "connection_limit": MAX_CONNECTIONS,
            "clear_untrusted_proxy_headers": False,  # `behind_proxies` does.
        }
        self._sockets: dict[int, Any] = {}
        try:
            create_server(behind_proxies(app, proxies), self._sockets, host=host, port=port, **options)
        except (OSError, ValueError) as error:
            raise click.ClickException(
                f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host."
            ) from None
        self._listeners = self._all(BaseWSGIServer)
        for listener in self._listeners:
            listener.channel_class = Channel
        self.port = self._listeners[0].effective_port

    def run(self, stop: StopSignal) -> None:
        """Until the signal, and then until the requests under way have been answered."""
        while not stop.received:
            self._turn(WAKE_SECONDS)
        for listener in self._listeners:
            wasyncore.dispatcher.close(listener)  # Its own `close` would also end the threads' way of waking us.
        give_up_at = time.monotonic() + FINISH_SECONDS
        while self._all(HTTPChannel) and time.monotonic() < give_up_at:
            self._turn(0.05)
            for channel in self._all(HTTPChannel):
                is_busy = channel.request or channel.requests or channel.total_outbufs_len
                if not is_busy and time.time() - channel.creation_time > FIRST_BYTE_SECONDS:
                    channel.will_close = True

    def _turn(self, seconds: float) -> None:
        wasyncore.loop(seconds, use_poll=True, map=self._sockets, count=1)

    def _all(self, kind: type) -> list[Any]:
        return [each for each in list(self._sockets.values()) if isinstance(each, kind)]
