"""Who may come in: each paired browser or script has a token and a search cookie of its own."""

import secrets
import time
from enum import IntEnum
from typing import NamedTuple

from hearth.store.database import Database

CODE_MINUTES = 5
_CODE_TRIES = 10
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # none that is easily taken for another
_SCRIPTS = "scripts"


class Role(IntEnum):
    """What a device may do. Each role includes those before it."""

    SEARCH = 1
    LEARN = 2
    FULL = 3


class Pairing(NamedTuple):
    id: str
    name: str
    token: str
    cookie: str
    at: float


def read(db: Database) -> list[Pairing]:
    return [Pairing(*row) for row in db.rows("SELECT * FROM pairings ORDER BY at")]


def script_token(db: Database) -> str:
    """The same token each time, until it is revoked."""
    with db.transaction():
        known = db.value("SELECT token FROM pairings WHERE id = ?", _SCRIPTS)
        return str(known or _add(db, _SCRIPTS, "Scripts (hearth token)").token)


def new_code(db: Database) -> str:
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(12))
    expires_at = time.time() + CODE_MINUTES * 60
    db.run("INSERT INTO pairing_codes VALUES (?, ?, ?)", code, expires_at, _CODE_TRIES)
    return f"{code[:4]}-{code[4:8]}-{code[8:]}"


def redeem(db: Database, code: str, name: str) -> Pairing | None:
    """Trade a code for a pairing, once. A wrong one uses up a try of every open code."""
    typed = "".join(letter for letter in code.upper() if letter in _CODE_LETTERS)
    with db.transaction():
        db.run("DELETE FROM pairing_codes WHERE expires_at < ? OR tries_left = 0", time.time())
        if db.run("DELETE FROM pairing_codes WHERE code = ?", typed):
            return _add(db, secrets.token_hex(4), name)
        db.run("UPDATE pairing_codes SET tries_left = tries_left - 1")
        return None


def revoke(db: Database, pairing_id: str) -> bool:
    return bool(db.run("DELETE FROM pairings WHERE id = ?", pairing_id))


def _add(db: Database, pairing_id: str, name: str) -> Pairing:
    token, cookie = secrets.token_hex(32), secrets.token_hex(32)
    pairing = Pairing(pairing_id, name, token, cookie, time.time())
    db.run("INSERT INTO pairings VALUES (?, ?, ?, ?, ?)", *pairing)
    return pairing
