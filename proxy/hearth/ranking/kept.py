"""A structure that is slow to compute, stored in the database and recomputed when stale."""

from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec

from hearth.store import Database, derived, library

Structure = TypeVar("Structure")


class Kept(Generic[Structure]):
    def __init__(self, db: Database, name: str, kind: type[Structure]) -> None:
        self._db, self._name, self._kind = db, name, kind
        self._revision: int | None = None

    def newer(self) -> Structure | None:
        """The stored structure, if any process has replaced it since the last call."""
        revision = derived.revision(self._db, self._name)
        if revision == self._revision or not (content := derived.read(self._db, self._name)):
            return None
        self._revision = revision
        return msgspec.msgpack.decode(content, type=self._kind)

    def renew(self, compute: Callable[[], Structure], after_pages: int) -> None:
        """Compute it if it is missing, or if so many pages have changed since."""
        version, revision = self._db.version(), derived.revision(self._db, self._name)
        if revision is None or library.count_filed_since(self._db, revision) >= after_pages:
            derived.write(self._db, self._name, msgspec.msgpack.encode(compute()), version)
