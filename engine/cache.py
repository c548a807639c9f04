"""A small cache for things that are immutable under their key."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

V = TypeVar("V")


class Cache(Generic[V]):
    """Holds one value a name, good while its stamp is the same, and forgets the least recently used."""

    def __init__(self, capacity: int, weigh: Callable[[V], int] = lambda _: 1) -> None:
        self._entries: OrderedDict[Hashable, tuple[Hashable, V]] = OrderedDict()
        self._capacity = capacity
        self._weigh = weigh
        self._weight = 0
        self._lock = Lock()

    def peek(self, name: Hashable, stamp: Hashable = None) -> V | None:
        with self._lock:
            entry = self._entries.get(name)
            if entry is None or entry[0] != stamp:
                return None
            self._entries.move_to_end(name)
            return entry[1]

    def get(self, name: Hashable, stamp: Hashable, load: Callable[[], V]) -> V:
        value = self.peek(name, stamp)
        return self.put(name, stamp, load()) if value is None else value

    def put(self, name: Hashable, stamp: Hashable, value: V) -> V:
        with self._lock:
            if replaced := self._entries.pop(name, None):
                self._weight -= self._weigh(replaced[1])
            self._entries[name] = (stamp, value)
            self._weight += self._weigh(value)
            while self._weight > self._capacity and len(self._entries) > 1:
                self._weight -= self._weigh(self._entries.popitem(last=False)[1][1])
        return value
