"""A structure that is slow to compute: kept in the store, and redone when it has fallen behind."""

from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec

from hearth.store import Database, derived, library

Structure = TypeVar("Structure")


class Kept(Generic[Structure]):
    def __init__(self, db: Database, name: str, empty: Structure) -> None:
        self._db, self._name = db, name
        self._revision: int | None = None
        self.value = empty

    def reload(self) -> bool:
        """Take up what any process has kept, and say whether that was new."""
        revision = derived.revision(self._db, self._name)
        if revision == self._revision or not (content := derived.read(self._db, self._name)):
            return False
        self.value = msgspec.msgpack.decode(content, type=type(self.value))
        self._revision = revision
        return True

    def renew(self, compute: Callable[[], Structure], after_pages: int) -> None:
        """Compute it if it is missing, or if so many pages have changed since."""
        version, revision = self._db.version(), derived.revision(self._db, self._name)
        if revision is None or library.count_filed_since(self._db, revision) >= after_pages:
            derived.write(self._db, self._name, msgspec.msgpack.encode(compute()), version)
