"""Keyed hashes of what was forgotten, which keep a later import from bringing it back."""

import hashlib
import secrets
import time
from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from hearth.store.database import Database
from hearth.store.history import SAME_VISIT_SECONDS
from hearth.store.preferences import Preference
from hearth.text.site_names import names_spelled_in
from hearth.text.urls import literal_key, page_key

# A "site" covers its subdomains, and a "host" does not. A "name" covers the searches that spell a
# site's name. A "liking" is a rating, a note, or a rule in a site's favour.
Kind = Literal["page", "site", "host", "name", "query", "time", "liking"]
_KINDS: tuple[Kind, ...] = get_args(Kind)

# A visit that is at most this old counts as happening now.
PRESENT_SECONDS = 600
# Two clocks that are both right may differ by this much.
SKEW_SECONDS = 60
# A larger step between two readings of the clock is a jump, and it takes this long to confirm one.
JUMP_SECONDS = 3 * 86_400

# New hashes use the first key. The others came with the tombstones of a restored backup.
_KEYS = Preference("tombstone keys", tuple[bytes, ...], ())
# The hashes of forgotten sites that were sealed as a whole. `lift` leaves these.
_SEALS = Preference("seals of forgotten sites", frozenset[bytes], frozenset())

_IS_ONE_VISIT = f"until - since < {2 * SAME_VISIT_SECONDS + 1}"
_ADD = """INSERT INTO tombstones VALUES (?, ?, ?)
          ON CONFLICT DO UPDATE SET until = max(until, excluded.until)"""
_COVERS = f"""SELECT 1 FROM tombstones WHERE hash = ? AND ? BETWEEN since AND until
             AND (until <= ? OR {_IS_ONE_VISIT})"""


class Tombstones:
    """Each covers a span of time, so a page that is read again afterwards is learned again.

    A clock that ran ahead leaves spans that end in the future. They must not shut out what is
    happening now, but a file's visit that is dated now may be an old one that this clock misdated.
    So `from_file` keeps the spans in force, unless they end too far ahead to wait for.
    """

    def __init__(self, db: Database, *, from_file: bool = False) -> None:
        self._db = db
        self._believed_ahead = JUMP_SECONDS if from_file else SKEW_SECONDS
        self._keys = _KEYS.get(db)

    def add(self, kind: Kind, names: Iterable[str], since: float, until: float) -> None:
        key = self._own_key()
        for name in names:
            self._db.run(_ADD, _hash(key, kind, name), since, until)

    def add_visit(self, page_key: str, at: float) -> None:
        """Keep out one visit that a fast clock dated, however each source has timed it."""
        margin = SAME_VISIT_SECONDS if at > time.time() + SKEW_SECONDS else 0
        self.add("page", [page_key], at - margin, at + margin)

    def cover(self, kind: Kind, names: Iterable[str], at: float) -> bool:
        """Whether any of the names was forgotten. Give a site as its `enclosing_sites`."""
        if not self._keys:
            return False
        now = time.time()
        is_present = -SKEW_SECONDS <= now - at <= PRESENT_SECONDS
        latest_end = now + self._believed_ahead if is_present else float("inf")
        return any(
            self._db.value(_COVERS, _hash(key, *covering), at, latest_end)
            for covering in _covering_names(kind, list(names))
            for key in self._keys
        )

    def cover_any(self, at: float, **names: Iterable[str]) -> bool:
        """Whether that time was forgotten, or any of the names, which are given by kind."""
        names["time"] = [""]
        return any(self.cover(kind, names[kind], at) for kind in _KINDS if kind in names)

    def keep_seals(self, sites: Iterable[str]) -> None:
        """Remember that these sites are sealed, without their names."""
        if hashes := {_hash(self._own_key(), "seal", site) for site in sites}:
            _SEALS.update(self._db, lambda held: held | hashes)

    def sealed_among(self, sites: Iterable[str]) -> set[str]:
        held = self._keys and _SEALS.get(self._db)
        return {site for site in sites if self._seals_of(site) & held} if held else set()

    def drop_seal(self, site: str) -> None:
        if self.sealed_among([site]):
            _SEALS.update(self._db, lambda held: held - self._seals_of(site))

    def _seals_of(self, site: str) -> set[bytes]:
        return {_hash(key, "seal", site) for key in self._keys}

    def _own_key(self) -> bytes:
        self._keys = self._keys or _KEYS.update(
            self._db, lambda keys: keys or (secrets.token_bytes(32),)
        )
        return self._keys[0]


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
    """Make the spans that end after `ending_after` end at `to`. Single visits are unchanged."""
    too_long = f"since < until AND until > ?1 AND NOT {_IS_ONE_VISIT}"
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


def _hash(key: bytes, kind: Kind | Literal["seal"], name: str) -> bytes:
    return hashlib.blake2b(f"{kind} {name}".encode(), key=key, digest_size=16).digest()
