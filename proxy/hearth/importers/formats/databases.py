"""The history databases of Chromium, Firefox and Safari, and of the browsers built on them."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime

from hearth.importers.formats.entries import Entry, FileError, bookmark
from hearth.importers.formats.page_loads import PageLoads
from hearth.text.dates import CHROMIUM_EPOCH, SAFARI_EPOCH, UNIX_EPOCH, from_microseconds

# The low byte of a transition is its type: 3 and 4 are frames, 8 is a reload, and 10 is a visit
# made up for a search keyword. Bit 0x20000000 marks the end of a redirect chain.
_CHROMIUM_LOADS = """
    SELECT v.id AS id, v.visit_time AS time, u.url, u.title,
        CASE WHEN NOT v.transition & 0x20000000 OR v.transition & 0xFF = 10 THEN 'redirect'
             WHEN v.transition & 0xFF IN (3, 4) THEN 'frame'
             WHEN v.transition & 0xFF = 8 THEN 'reload'
             ELSE 'page' END,
        coalesce(nullif(v.from_visit, 0), {opener}),
        coalesce({foreground}, {duration}) / 1e6, {term}, {referrer}
    FROM visits v LEFT JOIN urls u ON u.id = v.url
"""
_FOREGROUND = """(SELECT total_foreground_duration FROM context_annotations
                  WHERE visit_id = v.id AND total_foreground_duration >= 0)"""
_TERM = "(SELECT term FROM keyword_search_terms WHERE url_id = u.id)"

# What older versions lack: the expression for each, and the table and column that it needs.
_CHROMIUM_OPTIONAL = {
    "opener": ("v.opener_visit", "visits", "opener_visit"),
    "duration": ("v.visit_duration", "visits", "visit_duration"),
    "referrer": ("v.external_referrer_url", "visits", "external_referrer_url"),
    "foreground": (_FOREGROUND, "context_annotations", "total_foreground_duration"),
    "term": (_TERM, "keyword_search_terms", "term"),
}

# Visit types 5 and 6 mark where a redirect ended, so the load to leave out is their source.
_FIREFOX_PREPARE = """
    CREATE TABLE redirected (id INTEGER PRIMARY KEY);
    CREATE TABLE viewed (id INTEGER PRIMARY KEY, seconds REAL);
    INSERT INTO redirected SELECT id FROM moz_historyvisits
    WHERE id IN (SELECT from_visit FROM moz_historyvisits WHERE visit_type IN (5, 6));
"""
# Viewing time is kept by page, in milliseconds. Each spell goes to the latest visit before it,
# with a second's grace because the two are stamped separately.
_FIREFOX_VIEWING_TIME = """
    INSERT INTO viewed SELECT visit, sum(total_view_time) / 1e3 FROM (
        SELECT total_view_time, (
            SELECT id FROM moz_historyvisits
            WHERE place_id = m.place_id AND visit_date <= (m.created_at + 1000) * 1000
                AND visit_type != 9
            ORDER BY visit_date DESC LIMIT 1
        ) AS visit FROM moz_places_metadata m
    ) WHERE visit IS NOT NULL GROUP BY visit
"""
_FIREFOX_LOADS = """
    SELECT v.id AS id, v.visit_date AS time, p.url, p.title,
        CASE WHEN v.id IN redirected THEN 'redirect'
             WHEN v.visit_type IN (4, 8) THEN 'frame'
             WHEN v.visit_type = 7 THEN 'download'
             WHEN v.visit_type = 9 THEN 'reload'
             ELSE 'page' END,
        v.from_visit, (SELECT seconds FROM viewed WHERE id = v.id)
    FROM moz_historyvisits v LEFT JOIN moz_places p ON p.id = v.place_id
"""
# Each tag of a bookmark is one more row, without a title, in a folder that is named after the tag.
_FIREFOX_BOOKMARKS = """
    SELECT p.url, coalesce(max(b.title), p.title), min(b.dateAdded) AS added, {tags}
    FROM moz_bookmarks b JOIN moz_places p ON p.id = b.fk
    WHERE b.type = 1 GROUP BY p.id ORDER BY added
"""
_TAGS = """group_concat((SELECT tag.title FROM moz_bookmarks tag
                         JOIN moz_bookmarks root ON root.id = tag.parent
                         WHERE tag.id = b.parent AND root.guid = 'tags________'))"""

# Safari keeps neither referrers nor time on page.
_SAFARI_LOADS = """
    SELECT v.id AS id, CAST(round(v.visit_time * 1e6) AS INTEGER) AS time, i.url, v.title,
        CASE WHEN v.redirect_destination THEN 'redirect'
             WHEN NOT v.load_successful THEN 'failed'
             ELSE 'page' END,
        NULL
    FROM history_visits v LEFT JOIN history_items i ON i.id = v.history_item
"""


def read_database(db: sqlite3.Connection, since: datetime | None) -> Iterator[Entry]:
    tables = _tables(db)
    if tables >= {"visits", "urls"}:
        return _read_chromium(db, since)
    if tables >= {"moz_historyvisits", "moz_places", "moz_bookmarks"}:
        return _read_firefox(db, since)
    if tables >= {"history_visits", "history_items"}:
        return PageLoads(db, _SAFARI_LOADS, SAFARI_EPOCH).visits(since)
    raise FileError("is a database, but not a browser's history")


def _read_chromium(db: sqlite3.Connection, since: datetime | None) -> Iterator[Entry]:
    parts = {
        name: expression if column in _columns(db, table) else "NULL"
        for name, (expression, table, column) in _CHROMIUM_OPTIONAL.items()
    }
    return PageLoads(db, _CHROMIUM_LOADS.format_map(parts), CHROMIUM_EPOCH).visits(since)


def _read_firefox(db: sqlite3.Connection, since: datetime | None) -> Iterator[Entry]:
    """History, then bookmarks."""
    db.executescript(_FIREFOX_PREPARE)
    if "moz_places_metadata" in _tables(db):
        db.execute(_FIREFOX_VIEWING_TIME)
    tags = _TAGS if "guid" in _columns(db, "moz_bookmarks") else "NULL"
    bookmarks = db.execute(_FIREFOX_BOOKMARKS.format(tags=tags))
    yield from PageLoads(db, _FIREFOX_LOADS, UNIX_EPOCH).visits(since)
    for url, title, added, tags in bookmarks:
        yield bookmark(url, title, from_microseconds(added), tags)


def _tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    """Empty for a table that this version of the browser does not have."""
    if table not in _tables(db):
        return set()
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])}
