"""A cache for a value computed from the profile, invalidated when the profile changes."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class VersionedCache(Generic[T]):
    """One value, computed again whenever it is asked for under another version.

    The version is whatever the value depends on, usually `db.version()` or its epoch. Those are
    read from the database, so a change made by another process is noticed too.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: tuple[Hashable, T] | None = None

    def get(self, version: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if self._held is None or self._held[0] != version:
                self._held = None  # frees the old value before the new one takes memory
                self._held = version, compute()
            return self._held[1]
