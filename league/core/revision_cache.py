"""Values kept in the process under keys that say what they were made from, so that none expires by time."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class RevisionCache(Generic[T]):
    """Holds one version of each thing, and drops the least recently used once their sizes pass `room`."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._used = 0
        self._items: OrderedDict[Hashable, tuple[object, T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, version: object = None) -> T | None:
        with self._lock:
            item = self._items.get(key)
            if item is None or item[0] != version:
                return None
            self._items.move_to_end(key)
            return item[1]

    def put(self, key: Hashable, version: object, value: T, size: int = 1) -> T:
        with self._lock:
            if old := self._items.pop(key, None):
                self._used -= old[2]
            self._items[key] = version, value, size
            self._used += size
            while self._used > self._room:
                self._used -= self._items.popitem(last=False)[1][2]
        return value
