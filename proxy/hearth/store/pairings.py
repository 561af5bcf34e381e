"""Paired devices and scripts, each with a role, a token and a search cookie."""

import secrets
import time
from contextlib import suppress
from enum import StrEnum
from itertools import chain, count
from typing import NamedTuple

from hearth.errors import StorageError
from hearth.store.database import Database

CODE_MINUTES = 5
_CODE_TRIES = 10
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # without look-alikes such as 0 and O
_SCRIPTS = "scripts"
_LAST_USE_PRECISION_SECONDS = 300  # so that searching does not write to the disk each time


class Role(StrEnum):
    """What a device may do. Each role includes those before it."""

    SEARCH = "search"
    LEARN = "learn"
    FULL = "everything"

    @property
    def label(self) -> str:
        return {"search": "search only", "learn": "search and learn"}.get(self, self.value)

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class Pairing(NamedTuple):
    id: str
    name: str
    token: str
    cookie: str
    at: float
    used_at: float | None
    role: Role


def read(db: Database) -> list[Pairing]:
    rows = db.rows("SELECT id, name, token, cookie, at, used_at, role FROM pairings ORDER BY at")
    return [Pairing._make((*row, Role(role))) for *row, role in rows]


def find(db: Database, pairing_id: str) -> Pairing | None:
    return next((pairing for pairing in read(db) if pairing.id == pairing_id), None)


def add(db: Database, name: str, role: Role, pairing_id: str | None = None) -> Pairing:
    """A name that is taken gets a number, so that two browsers of one kind can be told apart."""
    with db.transaction():
        taken = set(db.column("SELECT name FROM pairings"))
        numbered = chain([name], (f"{name} ({number})" for number in count(2)))
        pairing = Pairing(
            id=pairing_id or secrets.token_hex(4),
            name=next(one for one in numbered if one not in taken),
            token=secrets.token_hex(32),
            cookie=secrets.token_hex(32),
            at=time.time(),
            used_at=None,
            role=role,
        )
        db.run(
            """INSERT INTO pairings (id, name, token, cookie, at, used_at, role)
               VALUES (?, ?, ?, ?, ?, ?, ?)""",
            *pairing,
        )
    return pairing


def script_token(db: Database) -> str:
    """The same token each time, until it is revoked."""
    with db.transaction():
        return (find(db, _SCRIPTS) or add(db, "Scripts (hearth token)", Role.FULL, _SCRIPTS)).token


def new_code(
    db: Database, role: Role | None = None, *, made_by: str | None = None, joins_maker: bool = False
) -> str:
    """Make a one-time code. With `joins_maker` it grants the maker's own pairing, not a new one."""
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(12))
    db.run(
        """INSERT INTO pairing_codes (code, expires_at, tries_left, role, made_by, joins_maker)
           VALUES (?, ?, ?, ?, ?, ?)""",
        code,
        time.time() + CODE_MINUTES * 60,
        _CODE_TRIES,
        role,
        made_by,
        joins_maker,
    )
    return f"{code[:4]}-{code[4:8]}-{code[8:]}"


def redeem(db: Database, code: str, name: str, *, is_remote: bool = False) -> Pairing | None:
    """Trade a code for a pairing, once.

    A wrong code from this computer uses up a try of every open one. From elsewhere it does not, or
    a stranger could spoil each code that the owner makes; the server limits those guesses instead.
    """
    typed = "".join(letter for letter in code.upper() if letter in _CODE_LETTERS)
    with db.transaction():
        db.run("DELETE FROM pairing_codes WHERE expires_at < ? OR tries_left = 0", time.time())
        used = "DELETE FROM pairing_codes WHERE code = ? RETURNING role, made_by, joins_maker"
        for role, made_by, joins_maker in db.rows(used, typed):
            if joins_maker:
                return find(db, made_by)
            usual = Role.LEARN if is_remote else Role.FULL
            return add(db, name, Role(role or usual))
        if not is_remote:
            db.run("UPDATE pairing_codes SET tries_left = tries_left - 1")
        return None


def note_use(db: Database, pairing: Pairing) -> None:
    """Gives up if the database is busy or the disk is full, since a search must not wait for it."""
    now = time.time()
    if abs(now - (pairing.used_at or 0)) > _LAST_USE_PRECISION_SECONDS:
        with suppress(StorageError), db.transaction(patience=0):
            db.run("UPDATE pairings SET used_at = ? WHERE id = ?", now, pairing.id)


def rename(db: Database, pairing_id: str, name: str) -> None:
    db.run("UPDATE pairings SET name = ? WHERE id = ?", name, pairing_id)


def set_role(db: Database, pairing_id: str, role: Role) -> None:
    """Also ends the codes that the device made, with which it could regain its former role."""
    with db.transaction():
        db.run("UPDATE pairings SET role = ? WHERE id = ?", role, pairing_id)
        db.run("DELETE FROM pairing_codes WHERE made_by = ?", pairing_id)


def revoke(db: Database, pairing_id: str) -> bool:
    """The codes that the device made go with it."""
    return bool(db.run("DELETE FROM pairings WHERE id = ?", pairing_id))
