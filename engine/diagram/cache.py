"""Remembering pictures, up to a total size."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from threading import Lock


class Cache:
    """Threads that ask for the same key at once share one computation. Failures are shared but not kept."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = self._room = max_bytes
        self._lock = Lock()
        self._kept: OrderedDict[Hashable, bytes] = OrderedDict()
        self._running: dict[Hashable, Future[bytes]] = {}

    def get(self, key: Hashable, compute: Callable[[], bytes]) -> bytes:
        mine: Future[bytes] = Future()
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key]
            running = self._running.setdefault(key, mine)
        if running is mine:
            try:
                mine.set_result(self._keep(key, compute()))
            except BaseException as error:  # The others must not wait for ever. `result` raises it again.
                mine.set_exception(error)
            with self._lock:
                del self._running[key]
        return running.result()

    def _keep(self, key: Hashable, value: bytes) -> bytes:
        if len(value) > self._max_bytes:
            return value
        with self._lock:
            self._kept[key] = value
            self._room -= len(value)
            while self._room < 0:
                self._room += len(self._kept.popitem(last=False)[1])
        return value
