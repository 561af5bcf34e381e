"""Storing pages and visits, and queueing them for the learner."""

import time
from collections.abc import Collection
from typing import Literal, NamedTuple

from hearth.store import queries
from hearth.store.database import Database
from hearth.text.urls import literal_key
from hearth.visit import VisitSource

UNDATED = 0.0
# The extension, a browser's history and a Takeout each time the same visit a little differently.
SAME_VISIT_SECONDS = 15

_OR_COUNT_A_CHANGE = """ON CONFLICT DO UPDATE
                        SET changes = changes + 1, last_at = max(last_at, excluded.last_at)"""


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
    source: VisitSource = "history"


class HistoryStatus(NamedTuple):
    visits: int
    pages: int
    pending: int


def add(db: Database, entry: VisitRow) -> Literal["visit", "bookmark"] | None:
    """Store an entry inside the caller's transaction, and say what was new about it."""
    query_id = queries.add(db, entry.query, entry.at) if entry.query else None
    if known := db.rows("SELECT id, url, title FROM pages WHERE key = ?", entry.key):
        page_id, changed = known[0][0], _update_page(db, entry, *known[0])
    else:
        page_id, changed = _add_page(db, entry, query_id if entry.is_results_page else None), 1
    changed += _save_content(db, entry, page_id)
    if entry.bookmark:
        new = db.run(
            "UPDATE pages SET bookmarked_at = ? WHERE id = ? AND bookmarked_at IS NULL",
            entry.at,
            page_id,
        )
    elif known and (same_at := _same_visit(db, page_id, entry, query_id)) is not None:
        new, changed = 0, changed + _add_details(db, page_id, same_at, entry, query_id)
    else:
        new = db.run(
            "INSERT INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            page_id,
            entry.at,
            entry.seconds,
            entry.referrer_site,
            query_id,
            entry.rank,
            entry.engine_rank,
            entry.source,
        )
    if (new or changed) and not entry.is_results_page:
        # An import comes here for every row, and this is quicker than `queue`.
        queueing = f"INSERT INTO pending (page_id, last_at) VALUES (?, ?) {_OR_COUNT_A_CHANGE}"
        db.run(queueing, page_id, entry.at)
    if not new:
        return None
    return "bookmark" if entry.bookmark else "visit"


def queue(db: Database, page_ids: list[int]) -> None:
    """Queue these pages for the learner."""
    db.run(
        f"""INSERT INTO pending (page_id, last_at)
            SELECT value, coalesce((SELECT max(at) FROM visits WHERE page_id = value), 0)
            FROM json_each(?) WHERE true {_OR_COUNT_A_CHANGE}""",
        page_ids,
    )


def last_visits(db: Database, keys: Collection[str]) -> dict[str, float]:
    """When each of these pages was last visited, whether it is learned yet or not."""
    rows = db.rows(
        """SELECT key, max(at) FROM pages JOIN visits ON page_id = pages.id
           WHERE key IN (SELECT value FROM json_each(?)) GROUP BY key""",
        list(keys),
    )
    return dict(rows)


def has_pending(db: Database) -> bool:
    waiting = "SELECT 1 FROM pending UNION ALL SELECT 1 FROM queries WHERE model IS NULL LIMIT 1"
    return bool(db.value(waiting))


def has_unread(db: Database) -> bool:
    """Whether any page or search was stored without a language model having read it."""
    unread = """SELECT 1 FROM filings WHERE model = ''
                UNION ALL SELECT 1 FROM queries WHERE model = '' LIMIT 1"""
    return has_pending(db) or bool(db.value(unread))


def pending(db: Database) -> int:
    pages = db.value("SELECT count(*) FROM pending")
    return int(pages + db.value("SELECT count(*) FROM queries WHERE model IS NULL"))


def status(db: Database) -> HistoryStatus:
    visits = db.value("SELECT count(*) FROM visits")
    return HistoryStatus(visits, db.value("SELECT count(*) FROM pages"), pending(db))


def _same_visit(db: Database, page_id: int, entry: VisitRow, query_id: int | None) -> float | None:
    """The time of the stored visit that the entry is another report of, if there is one.

    Within one source, visits that are seconds apart are real. So are arrivals from two searches.
    """
    nearby = db.rows(
        """SELECT at, source, coalesce(query_id = ?4, true) FROM visits
           WHERE page_id = ?1 AND at BETWEEN ?2 - ?3 AND ?2 + ?3 ORDER BY abs(at - ?2)""",
        page_id,
        entry.at,
        SAME_VISIT_SECONDS,
        query_id,
    )
    for at, source, same_search in nearby:
        if _same_moment(at, entry.at) or (source != entry.source and same_search):
            return float(at)
    return None


def _same_moment(one: float, other: float) -> bool:
    """Also true if one is the other cut to whole seconds or milliseconds, as exports cut them."""
    earlier, later = sorted(round(at * 1e6) for at in (one, other))
    return earlier in (later, later - later % 1000, later - later % 1_000_000)


def _add_details(
    db: Database, page_id: int, at: float, entry: VisitRow, query_id: int | None
) -> int:
    """Complete a stored visit with what another report of it knows. Returns 1 if it changed.

    A referrer is never added, since the stored visit may lack one because it was forgotten.
    """
    stayed_on = db.run(
        """UPDATE visits SET seconds = ?3
           WHERE page_id = ?1 AND at = ?2 AND coalesce(seconds, 0) < ?3""",
        page_id,
        at,
        entry.seconds,
    )
    searched = query_id is not None and db.run(
        """UPDATE visits SET query_id = ?3, rank = ?4, engine_rank = ?5
           WHERE page_id = ?1 AND at = ?2
           AND (query_id IS NULL OR query_id = ?3 AND rank IS NULL AND ?4 NOT NULL)""",
        page_id,
        at,
        query_id,
        entry.rank,
        entry.engine_rank,
    )
    return stayed_on or searched


def _add_page(db: Database, entry: VisitRow, query_id: int | None) -> int:
    db.run(
        "INSERT INTO pages (key, url, site, title, added_at, query_id) VALUES (?, ?, ?, ?, ?, ?)",
        entry.key,
        entry.url,
        entry.site,
        entry.title,
        time.time(),
        query_id,
    )
    return int(db.value("SELECT last_insert_rowid()"))


def _update_page(db: Database, entry: VisitRow, page_id: int, url: str, title: str) -> int:
    """Returns how many of the page's parts changed."""
    changed = 0
    if entry.title not in ("", title):
        changed += db.run(
            """UPDATE pages SET title = ?2 WHERE id = ?1 AND (title = '' OR NOT ?3 AND ?4 >=
                   (SELECT coalesce(max(at), 0) FROM visits WHERE page_id = ?1))""",
            page_id,
            entry.title,
            entry.bookmark or entry.rank is not None,  # such titles only fill a gap
            entry.at,
        )
    if url != entry.url and literal_key(entry.url) == entry.key != literal_key(url):
        # A page that was first seen as a twin takes its plain address once that is known.
        changed += db.run(
            "UPDATE pages SET url = ?, site = ? WHERE id = ?", entry.url, entry.site, page_id
        )
    return changed


def _save_content(db: Database, entry: VisitRow, page_id: int) -> int:
    """Returns how many of the page's parts changed."""
    changed = _save_text(db, entry, page_id) if entry.text else 0
    if entry.linked_sites:
        changed += db.run(
            "INSERT OR IGNORE INTO links SELECT ?, value FROM json_each(?)",
            page_id,
            entry.linked_sites,
        )
    return changed


def _save_text(db: Database, entry: VisitRow, page_id: int) -> int:
    """A page keeps the longest text seen. A bookmark's text is its note, and goes before that."""
    stored = db.rows("SELECT text, note FROM page_texts WHERE page_id = ?", page_id)
    before, note = stored[0] if stored else ("", "")
    if before.startswith(entry.text):
        return 0
    body = before.removeprefix(note).lstrip()
    if entry.bookmark:
        note = entry.text
    else:
        body = max(body, entry.text.removeprefix(note).lstrip(), key=len)
    text = f"{note} {body}".strip()
    if text == before:
        return 0
    return db.run(
        """INSERT INTO page_texts VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET text = excluded.text, note = excluded.note""",
        page_id,
        text,
        note,
    )
