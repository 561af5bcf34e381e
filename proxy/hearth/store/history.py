"""Pages and visits, as they arrive."""

import time
from collections.abc import Collection
from typing import Literal, NamedTuple

from hearth.store import queries
from hearth.store.database import Database

UNDATED = 0.0


class VisitRow(NamedTuple):
    """A visit or bookmark that has passed intake."""

    key: str
    url: str
    site: str
    at: float
    title: str = ""
    text: str = ""
    bookmark: bool = False
    seconds: float | None = None
    referrer_site: str | None = None
    linked_sites: tuple[str, ...] = ()
    query: str | None = None
    is_results_page: bool = False
    rank: int | None = None
    engine_rank: int | None = None
    searched_on: str | None = None  # the site where the query was typed; it is not stored


class HistoryStatus(NamedTuple):
    visits: int
    pages: int
    pending: int


def add(db: Database, entry: VisitRow) -> Literal["visit", "bookmark"] | None:
    """Store an entry inside the caller's transaction, and say what was new about it."""
    query_id = queries.add(db, entry.query, entry.at) if entry.query else None
    page_id, changed = _save_page(db, entry, query_id if entry.is_results_page else None)
    if entry.bookmark:
        new = db.run(
            "UPDATE pages SET bookmarked_at = ? WHERE id = ? AND bookmarked_at IS NULL",
            entry.at,
            page_id,
        )
    else:
        new = db.run(
            "INSERT OR IGNORE INTO visits VALUES (?, ?, ?, ?, ?, ?, ?)",
            page_id,
            entry.at,
            entry.seconds,
            entry.referrer_site,
            query_id,
            entry.rank,
            entry.engine_rank,
        )
        if not new and entry.seconds:  # the reader stayed on
            changed += db.run(
                """UPDATE visits SET seconds = ?1
                   WHERE page_id = ?2 AND at = ?3 AND coalesce(seconds, 0) < ?1""",
                entry.seconds,
                page_id,
                entry.at,
            )
    if (new or changed) and not entry.is_results_page:
        queue(db, [page_id])
    if not new:
        return None
    return "bookmark" if entry.bookmark else "visit"


def queue(db: Database, page_ids: list[int]) -> None:
    """Have these pages learned, or learned again."""
    db.run(
        """INSERT INTO pending (page_id) SELECT value FROM json_each(?) WHERE true
           ON CONFLICT DO UPDATE SET changes = changes + 1""",
        page_ids,
    )


def last_visits(db: Database, keys: Collection[str]) -> dict[str, float]:
    """By page, learned yet or not."""
    rows = db.rows(
        """SELECT key, max(at) FROM pages JOIN visits ON page_id = pages.id
           WHERE key IN (SELECT value FROM json_each(?)) GROUP BY key""",
        list(keys),
    )
    return dict(rows)


def has_pending(db: Database) -> bool:
    waiting = "SELECT 1 FROM pending UNION ALL SELECT 1 FROM queries WHERE reader IS NULL LIMIT 1"
    return bool(db.value(waiting))


def has_unread(db: Database) -> bool:
    """Whether any page or search was stored without a language model having read it."""
    unread = """SELECT 1 FROM filings WHERE reader = ''
                UNION ALL SELECT 1 FROM queries WHERE reader = '' LIMIT 1"""
    return has_pending(db) or bool(db.value(unread))


def pending(db: Database) -> int:
    return int(
        db.value(
            """SELECT (SELECT count(*) FROM pending)
                    + (SELECT count(*) FROM queries WHERE reader IS NULL)"""
        )
    )


def status(db: Database) -> HistoryStatus:
    visits = db.value("SELECT count(*) FROM visits")
    return HistoryStatus(visits, db.value("SELECT count(*) FROM pages"), pending(db))


def _save_page(db: Database, entry: VisitRow, query_id: int | None) -> tuple[int, int]:
    """Returns the page's id, and how many of its parts changed."""
    changed = db.run(
        """INSERT INTO pages (key, url, site, title, added_at, query_id) VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET title = excluded.title
           WHERE excluded.title NOT IN ('', title) AND (title = '' OR NOT ? AND ? >=
               (SELECT coalesce(max(at), 0) FROM visits WHERE page_id = pages.id))""",
        entry.key,
        entry.url,
        entry.site,
        entry.title,
        time.time(),
        query_id,
        entry.bookmark or entry.rank is not None,
        entry.at,  # their titles only fill a gap
    )
    page_id = db.value("SELECT id FROM pages WHERE key = ?", entry.key)
    if entry.text:
        changed += db.run(
            """INSERT INTO page_texts VALUES (?, ?) ON CONFLICT DO UPDATE SET text = excluded.text
               WHERE length(excluded.text) > length(text)""",
            page_id,
            entry.text,
        )
    if entry.linked_sites:
        changed += db.run(
            "INSERT OR IGNORE INTO links SELECT ?, value FROM json_each(?)",
            page_id,
            entry.linked_sites,
        )
    return page_id, changed
