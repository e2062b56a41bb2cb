from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, ClassVar, Generic, TypeVar

T = TypeVar("T")


class RevisionCache(Generic[T]):
    """Keeps live objects in this process for as long as the revision they were built at holds.

    The revision is read from the database with each request, so no process serves an outdated
    value. Django's cache would pickle the value on every read, which costs more than it saves.
    """

    _instances: ClassVar[list["RevisionCache[Any]"]] = []

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[Hashable, tuple[Hashable, T]] = OrderedDict()
        self._lock = Lock()
        self._clearings = 0
        self._instances.append(self)

    def get(self, key: Hashable, revision: Hashable, build: Callable[[], T]) -> T:
        with self._lock:
            entry, clearings = self._entries.get(key), self._clearings
        if entry is None or entry[0] != revision:
            entry = (revision, build())
        with self._lock:
            if clearings != self._clearings:
                return entry[1]  # it may hold what the cache was emptied to be rid of
            self._entries[key] = entry
            self._entries.move_to_end(key)
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)
        return entry[1]

    @classmethod
    def clear_all(cls) -> None:
        for cache in cls._instances:
            with cache._lock:
                cache._entries.clear()
                cache._clearings += 1
