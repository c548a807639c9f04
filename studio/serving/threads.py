"""A pool of threads for each lane, in the place of Waitress's one pool."""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from queue import SimpleQueue
from threading import Lock, Thread, local
from time import monotonic
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from studio.capacity import Lane

THREADS: dict[Lane, int] = {"prompt": 16, "health": 2, "slow": 8, "design": 16, "long": 12}
# Threads that compete for the GIL cost more than they gain. So few run at once, apart from those that are held up.
AT_ONCE = 2
HELD_UP_SECONDS = 0.02

log = logging.getLogger(__name__)
_this_thread = local()


class _Pool:
    def __init__(self, size: int, app: WSGIApplication) -> None:
        self._size, self._app, self._lock = size, app, Lock()
        self.waiting: deque[Any] = deque()
        self._began: dict[Any, float] = {}  # of each thread at work, by its tray
        self._idle: list[SimpleQueue[Any]] = []

    def start_what_has_room(self) -> None:
        with self._lock:
            while self.waiting and self._has_room():
                tray = self._idle.pop() if self._idle else self._new_thread()
                self._began[tray] = monotonic()
                tray.put(self.waiting.popleft())

    def _has_room(self) -> bool:
        lately = monotonic() - HELD_UP_SECONDS
        return len(self._began) < self._size and sum(began > lately for began in self._began.values()) < AT_ONCE

    def _new_thread(self) -> SimpleQueue[Any]:
        tray: SimpleQueue[Any] = SimpleQueue()
        Thread(target=self._work, args=(tray,), name="waypost-web", daemon=True).start()
        return tray

    def _work(self, tray: SimpleQueue[Any]) -> None:
        _this_thread.app = self._app
        while True:
            try:
                tray.get().service()
            except BaseException:
                log.exception("A request could not be answered.")
            with self._lock:
                del self._began[tray]
                self._idle.append(tray)
            self.start_what_has_room()


class Pools:
    """To Waitress, both the dispatcher of tasks and the application."""

    def __init__(self, lane_of: Callable[[str, str, str], Lane], app_for: Callable[[Lane], WSGIApplication]) -> None:
        self._lane_of = lane_of
        self._pools = {lane: _Pool(size, app_for(lane)) for lane, size in THREADS.items()}

    def add_task(self, channel: Any) -> None:
        asked = channel.requests[0]
        pool = self._pools["prompt" if asked.error else self._lane_of(asked.command, asked.path, asked.query)]
        pool.waiting.append(channel)
        pool.start_what_has_room()

    def relieve(self) -> bool:
        """Whether any request still waits. If so, call this again within `HELD_UP_SECONDS`."""
        crowded = [pool for pool in self._pools.values() if pool.waiting]
        for pool in crowded:
            pool.start_what_has_room()
        return bool(crowded)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        app: WSGIApplication = _this_thread.app
        return app(environ, start_response)
