"""Remembering pictures, up to a total size."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from threading import Lock

from engine.cache import Cache


class PictureCache:
    """Threads that ask for the same key at once share one computation. Failures are shared but not kept."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._lock = Lock()
        self._kept: Cache[bytes] = Cache(max_bytes, len)
        self._running: dict[Hashable, Future[bytes]] = {}

    def get(self, key: Hashable, compute: Callable[[], bytes]) -> bytes:
        mine: Future[bytes] = Future()
        with self._lock:
            if (kept := self._kept.peek(key)) is not None:
                return kept
            running = self._running.setdefault(key, mine)
        if running is mine:
            try:
                value = compute()
                mine.set_result(self._kept.put(key, None, value) if len(value) <= self._max_bytes else value)
            except BaseException as error:  # The others must not wait for ever. `result` raises it again.
                mine.set_exception(error)
            with self._lock:
                del self._running[key]
        return running.result()
