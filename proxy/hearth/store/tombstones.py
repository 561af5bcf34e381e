"""Keyed hashes of what was forgotten, which keep a later import from bringing it back."""

import hashlib
import secrets
import time
from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from hearth.store.database import Database
from hearth.store.preferences import Preference
from hearth.text.site_names import names_spelled_in
from hearth.text.urls import literal_key, page_key

# A "site" covers its subdomains, and a "host" does not. A "name" covers the searches that spell a
# site's name. A "liking" is a rating, a note, or a rule in a site's favour.
Kind = Literal["page", "site", "host", "name", "query", "time", "liking"]
_KINDS: tuple[Kind, ...] = get_args(Kind)

# A visit that is at most this old counts as happening now.
PRESENT_SECONDS = 600

# New hashes use the first key. The others came with the tombstones of a restored backup.
_KEYS = Preference("tombstone keys", tuple[bytes, ...], ())

_ADD = """INSERT INTO tombstones VALUES (?, ?, ?)
          ON CONFLICT DO UPDATE SET until = max(until, excluded.until)"""
_COVERS = """SELECT 1 FROM tombstones WHERE hash = ? AND ? BETWEEN since AND until
             AND (until <= ? OR since = until)"""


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
        """Whether any of the names was forgotten. Give a site as its `enclosing_sites`."""
        if not self._keys:
            return False
        # A span that ends in the future was made under a clock that ran ahead. It must not shut
        # out what is happening now.
        now = time.time()
        latest_end = now + 60 if -60 <= now - at <= PRESENT_SECONDS else float("inf")
        return any(
            self._db.value(_COVERS, _hash(key, *covering), at, latest_end)
            for covering in _covering_names(kind, list(names))
            for key in self._keys
        )

    def cover_any(self, at: float, **names: Iterable[str]) -> bool:
        """Whether that time was forgotten, or any of the names, which are given by kind."""
        names["time"] = [""]
        return any(self.cover(kind, names[kind], at) for kind in _KINDS if kind in names)


def page_keys(url: str) -> Iterator[str]:
    """The keys under which a page may have been forgotten. Format 1 knew only the literal one."""
    yield from {page_key(url), literal_key(url)}  # not computed if nothing was ever forgotten


def unite(db: Database, other: Database) -> None:
    """Take over another profile's tombstones."""
    with db.transaction():
        _KEYS.update(db, lambda keys: tuple(dict.fromkeys(keys + _KEYS.get(other))))
        for row in other.rows("SELECT hash, since, until FROM tombstones"):
            db.run(_ADD, *row)


def shorten(db: Database, *, ending_after: float, to: float) -> None:
    """Make the spans that end after `ending_after` end at `to`. Single moments are unchanged."""
    too_long = "since < until AND until > ?1"
    db.run(f"DELETE FROM tombstones WHERE {too_long} AND since >= ?2", ending_after, to)
    db.run(f"UPDATE tombstones SET until = ?2 WHERE {too_long}", ending_after, to)


def lift(db: Database) -> int:
    return db.run("DELETE FROM tombstones")


def _covering_names(kind: Kind, names: list[str]) -> Iterator[tuple[Kind, str]]:
    """Every (kind, name) under which these names may have been forgotten."""
    for name in names:
        yield kind, name
        if kind == "query":
            yield from (("name", spelled) for spelled in names_spelled_in(name))
    if kind == "site" and names:
        yield "host", names[0]


def _hash(key: bytes, kind: Kind, name: str) -> bytes:
    return hashlib.blake2b(f"{kind} {name}".encode(), key=key, digest_size=16).digest()
