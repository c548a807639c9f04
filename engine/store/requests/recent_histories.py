"""The histories that lists have lately shown. An inbox is asked for again and again, and few of its requests move."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from threading import Lock
from typing import Any

from cachetools import LRUCache
from sqlalchemy import Connection

from engine.run.history.events import Event
from engine.store.requests.history import Past, pasts_of
from engine.store.requests.stored import StoredRequest

KEPT_CHARACTERS = 1_000_000  # as stored, which is about a tenth of the memory


def _key(stored: StoredRequest) -> Any:
    """A history only grows. The time tells apart what a transaction that was rolled back may have seen."""
    return stored.id, stored.sequence, stored.changed_at


class RecentHistories:
    def __init__(self, connected: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._connected, self._lock = connected, Lock()
        self._kept: LRUCache[Any, Past] = LRUCache(KEPT_CHARACTERS, lambda past: past.size)

    def of(self, found: Sequence[StoredRequest]) -> dict[int, list[Event]]:
        with self._lock:
            events = {stored.id: list(past.events) for stored in found if (past := self._kept.get(_key(stored)))}
        if missing := [stored for stored in found if stored.id not in events]:
            with self._connected() as connection:
                pasts = pasts_of(connection, missing)
            with self._lock:
                for stored, past in zip(missing, pasts, strict=True):
                    events[stored.id] = list(past.events)
                    if past.rows == stored.sequence and past.size <= KEPT_CHARACTERS // 20:
                        self._kept[_key(stored)] = past
        return events
