"""Keyed hashes of what was forgotten, which keep a later import from bringing it back."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import Literal

from hearth.store.database import Database
from hearth.store.preferences import Preference

Kind = Literal["page", "site", "query", "time"]

_KEY = Preference("tombstone key", bytes, b"")


class Tombstones:
    """Each covers a span of time, so a page that is read again afterwards is learned again."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._key = _KEY.get(db)

    def add(self, kind: Kind, names: Iterable[str], since: float, until: float) -> None:
        self._key = self._key or _KEY.update(self._db, lambda key: key or secrets.token_bytes(32))
        for name in names:
            self._db.run(
                """INSERT INTO tombstones VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET until = max(until, excluded.until)""",
                *(self._hash(kind, name), since, until),
            )

    def cover(self, kind: Kind, names: Iterable[str], at: float) -> bool:
        lookup = "SELECT 1 FROM tombstones WHERE hash = ? AND ? BETWEEN since AND until"
        return bool(self._key) and any(
            self._db.value(lookup, self._hash(kind, name), at) for name in names
        )

    def _hash(self, kind: Kind, name: str) -> bytes:
        return hashlib.blake2b(f"{kind} {name}".encode(), key=self._key, digest_size=16).digest()
