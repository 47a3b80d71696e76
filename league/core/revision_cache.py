"""Values kept in the process under the revision that they were made from, so that none expires by time."""

import threading
from collections.abc import Hashable
from typing import Generic, NamedTuple, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class _Item(NamedTuple, Generic[T]):
    version: object
    value: T
    size: int


class RevisionCache(Generic[T]):
    """Holds one version of each thing, and drops the least recently used once their sizes pass `room`."""

    def __init__(self, room: int) -> None:
        self._items: LRUCache[Hashable, _Item[T]] = LRUCache(room, getsizeof=lambda item: min(item.size, room))
        self._lock = threading.Lock()

    def get(self, key: Hashable, version: object = None) -> T | None:
        with self._lock:
            item = self._items.get(key)
        return item.value if item and item.version == version else None

    def put(self, key: Hashable, version: object, value: T, size: int = 1) -> T:
        with self._lock:
            self._items[key] = _Item(version, value, size)
        return value
