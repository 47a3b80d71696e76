"""Values kept in the process under the revision that they were made from, so that none expires by time."""

import gc
import math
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
    """Holds one version of each thing, and drops the least recently used once their sizes pass `room`.

    What a finished page has used stays in memory until Python collects garbage, which it does by counting objects,
    however large. A cache of large things therefore has it collected each time that it has dropped `collect_after`.
    """

    def __init__(self, room: int, collect_after: float = math.inf) -> None:
        self._collect_after, self._dropped = collect_after, 0.0
        self._items: LRUCache[Hashable, _Item[T]] = LRUCache(room, getsizeof=lambda item: min(item.size, room))
        self._lock = threading.Lock()

    def get(self, key: Hashable, version: object = None) -> T | None:
        with self._lock:
            item = self._items.get(key)
        return item.value if item and item.version == version else None

    def put(self, key: Hashable, version: object, value: T, size: int = 1) -> T:
        with self._lock:
            self._items.pop(key, None)
            held = self._items.currsize + size
            self._items[key] = _Item(version, value, size)
            self._dropped += held - self._items.currsize
            if is_due := self._dropped > self._collect_after:
                self._dropped = 0
        if is_due:
            gc.collect()
        return value
