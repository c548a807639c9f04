"""Waitress, with a clean stop. Its own `run` drops the requests that are queued, arriving or partly answered."""

import socket
import time
from collections.abc import Callable, MutableSequence
from functools import partial
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from studio.app import MAX_BODY_BYTES
from studio.cli.worker import WAKE_SECONDS
from studio.serving.connections import Channel
from studio.serving.threads import HELD_UP_SECONDS, Pools

# A browser keeps up to six open, so the default of 100 would shut out the 18th person. select() takes 512 on Windows.
MAX_CONNECTIONS = 500
FINISH_SECONDS = 20
# A connection this new is about to bring a request, which a proxy would not send again.
FIRST_BYTE_SECONDS = 0.5
HEAD_START_SECONDS = 0.002


class Server:
    """`connections` is shared, and says how many each process has open. This one's place in it is `number`."""

    def __init__(
        self, pools: Pools, listeners: list[socket.socket], connections: MutableSequence[int], number: int
    ) -> None:
        options: dict[str, Any] = {
            "max_request_body_size": MAX_BODY_BYTES + 1,  # The smallest that Waitress refuses.
            "ident": "Waypost",
            "connection_limit": MAX_CONNECTIONS,
            "clear_untrusted_proxy_headers": False,  # `behind_proxies` does.
            "_dispatcher": pools,
        }
        self._pools, self._connections, self._number = pools, connections, number
        self._sockets: dict[int, Any] = {}
        create_server(pools, self._sockets, sockets=listeners, **options)
        self._listeners = self._all(BaseWSGIServer)
        for listener in self._listeners:
            listener.channel_class = Channel
            listener.handle_accept = partial(self._accept, listener.handle_accept)

    def run(self, is_over: Callable[[], bool]) -> None:
        """And then until the requests under way have been answered."""
        while not is_over():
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

    def _accept(self, accept: Callable[[], None]) -> None:
        """A connection stays with the process that took it, so those with fewer get a head start."""
        if len(self._sockets) > min(self._connections) + 1:
            time.sleep(HEAD_START_SECONDS)
        accept()

    def _turn(self, seconds: float) -> None:
        self._connections[self._number] = len(self._sockets)
        seconds = HELD_UP_SECONDS if self._pools.relieve() else seconds
        wasyncore.loop(seconds, use_poll=True, map=self._sockets, count=1)

    def _all(self, kind: type) -> list[Any]:
        return [each for each in list(self._sockets.values()) if isinstance(each, kind)]
