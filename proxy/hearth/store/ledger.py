"""What each engine operator was told, and the recent requests word for word."""

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hearth.store.database import Database

REQUEST_LOG_DAYS = 30


class LedgerEntry(NamedTuple):
    operator: str
    topic: str
    charge: float
    at: float


class LoggedRequest(NamedTuple):
    at: float
    operator: str
    sent: str
    page: int
    query_key: str
    query_topic: str | None
    hint_topic: str | None


def told(db: Database, operator: str) -> dict[str, float]:
    rows = db.rows("SELECT topic, charge FROM ledger WHERE operator = ?", operator)
    return dict(rows)


def disclosures(db: Database) -> list[LedgerEntry]:
    return [LedgerEntry(*row) for row in db.rows("SELECT * FROM ledger ORDER BY at, topic")]


def charge(db: Database, operator: str, charges: Mapping[str, float]) -> None:
    now = time.time()
    unite(db, (LedgerEntry(operator, topic, amount, now) for topic, amount in charges.items()))


def unite(db: Database, entries: Iterable[LedgerEntry]) -> None:
    """Add entries. One that is already there keeps the higher charge and the earlier date."""
    with db.transaction():
        for entry in entries:
            db.run(
                """INSERT INTO ledger VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
                   SET charge = max(charge, excluded.charge), at = min(at, excluded.at)""",
                *entry,
            )


def reset(db: Database, operator: str) -> int:
    with db.change():
        return db.run("DELETE FROM ledger WHERE operator = ?", operator)


def log_requests(db: Database, requests: Iterable[LoggedRequest]) -> None:
    with db.transaction():
        for request in requests:
            db.run("INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?)", *request)


def recent_requests(db: Database, operator: str, limit: int) -> list[LoggedRequest]:
    rows = db.rows(
        "SELECT * FROM requests WHERE operator = ? AND at > ? ORDER BY at DESC LIMIT ?",
        operator,
        _oldest(time.time()),
        limit,
    )
    return [LoggedRequest(*row) for row in rows]


def logged_operators(db: Database) -> list[str]:
    recent = "SELECT DISTINCT operator FROM requests WHERE at > ? ORDER BY operator"
    return db.column(recent, _oldest(time.time()))


def expire_requests(db: Database, now: float, *, keep_recent: bool) -> None:
    db.run("DELETE FROM requests WHERE at <= ? OR NOT ?", _oldest(now), keep_recent)


def _oldest(now: float) -> float:
    return now - REQUEST_LOG_DAYS * 86_400
