"""Keyed hashes of what was forgotten, which keep a later import from bringing it back."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import Literal, get_args

from hearth.store.database import Database
from hearth.store.preferences import Preference

# A "liking" is what the user said of a site: a rating, a note or a rule in its favour.
Kind = Literal["page", "site", "query", "time", "liking"]
_KINDS: tuple[Kind, ...] = get_args(Kind)

# New hashes use the first. The others came with the tombstones of a restored backup.
_KEYS = Preference("tombstone keys", tuple[bytes, ...], ())

_ADD = """INSERT INTO tombstones VALUES (?, ?, ?)
          ON CONFLICT DO UPDATE SET until = max(until, excluded.until)"""


class Tombstones:
    """Each covers a span of time, so a page that is read again afterwards is learned again."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._keys = _KEYS.get(db)

    def add(self, kind: Kind, names: Iterable[str], since: float, until: float) -> None:
        self._keys = self._keys or _KEYS.update(
            self._db, lambda keys: keys or (secrets.token_bytes(32),)
        )
        for name in names:
            self._db.run(_ADD, _hash(self._keys[0], kind, name), since, until)

    def cover(self, kind: Kind, names: Iterable[str], at: float) -> bool:
        lookup = "SELECT 1 FROM tombstones WHERE hash = ? AND ? BETWEEN since AND until"
        return any(
            self._db.value(lookup, _hash(key, kind, name), at)
            for name in names
            for key in self._keys
        )

    def cover_any(self, at: float, **names: Iterable[str]) -> bool:
        """Whether that time was forgotten, or any of the names, which are given by kind."""
        names["time"] = [""]
        return any(self.cover(kind, names[kind], at) for kind in _KINDS if kind in names)


def unite(db: Database, other: Database) -> None:
    """Take over another profile's tombstones."""
    with db.transaction():
        _KEYS.update(db, lambda keys: tuple(dict.fromkeys(keys + _KEYS.get(other))))
        for row in other.rows("SELECT hash, since, until FROM tombstones"):
            db.run(_ADD, *row)


def lift(db: Database) -> int:
    return db.run("DELETE FROM tombstones")


def _hash(key: bytes, kind: Kind, name: str) -> bytes:
    return hashlib.blake2b(f"{kind} {name}".encode(), key=key, digest_size=16).digest()
