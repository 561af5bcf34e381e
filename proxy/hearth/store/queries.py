"""The user's past searches."""

from collections.abc import Collection
from typing import NamedTuple

from hearth.store.database import Database
from hearth.text.terms import fold, terms


class PastQuery(NamedTuple):
    id: int
    text: str
    topic: str | None


def key_of(text: str) -> str:
    return " ".join(fold(text).split())


def add(db: Database, text: str, at: float) -> int:
    return int(
        db.value(
            """INSERT INTO queries (key, text, last_at) VALUES (?, ?, ?)
               ON CONFLICT DO UPDATE SET last_at = max(last_at, excluded.last_at) RETURNING id""",
            key_of(text),
            text,
            at,
        )
    )


def last_asked(db: Database, keys: Collection[str]) -> dict[str, float]:
    rows = db.rows(
        "SELECT key, last_at FROM queries WHERE key IN (SELECT value FROM json_each(?))", list(keys)
    )
    return dict(rows)


def starting_with(db: Database, prefix: str, limit: int) -> list[PastQuery]:
    """The newest first, without the dismissed ones and those not filed yet, which may be sealed."""
    start = key_of(prefix) + " " * prefix[-1:].isspace()
    rows = db.rows(
        """SELECT id, text, topic FROM queries
           WHERE key >= ?1 AND key < ?1 || char(1114111) AND +model IS NOT NULL
           AND id NOT IN (SELECT query_id FROM dismissed_queries)
           ORDER BY last_at DESC LIMIT ?2""",
        start,
        limit,
    )
    return [PastQuery(*row) for row in rows]


def led_to(db: Database, query_id: int) -> list[str | None]:
    """The topics of up to 20 pages that the user opened from this search."""
    return db.column(
        "SELECT topic FROM visits JOIN filings USING (page_id) WHERE query_id = ? LIMIT 20",
        query_id,
    )


def unlearned(db: Database, limit: int) -> list[PastQuery]:
    rows = db.rows("SELECT id, text, topic FROM queries WHERE model IS NULL LIMIT ?", limit)
    return [PastQuery(*row) for row in rows]


def file(db: Database, query: PastQuery, model: str) -> None:
    if db.run("UPDATE queries SET topic = ?, model = ? WHERE id = ?", query.topic, model, query.id):
        db.run(
            "INSERT OR REPLACE INTO query_terms (rowid, text) VALUES (?, ?)",
            query.id,
            " ".join(terms(query.text)),
        )
