"""Firefox and LibreWolf: history and bookmarks in `places.sqlite`, and bookmark backups."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from hearth.importers.formats.documents import leaves, oldest_first
from hearth.importers.formats.entries import Entry, page
from hearth.importers.formats.snapshot import tables
from hearth.importers.formats.trail import Trail
from hearth.text.dates import UNIX_EPOCH, from_microseconds

# Visit types 5 and 6 mark where a redirect ended, so the load to leave out is their source.
_PREPARE = """
    CREATE TABLE redirected (id INTEGER PRIMARY KEY);
    CREATE TABLE viewed (id INTEGER PRIMARY KEY, seconds REAL);
    INSERT INTO redirected SELECT id FROM moz_historyvisits
    WHERE id IN (SELECT from_visit FROM moz_historyvisits WHERE visit_type IN (5, 6));
"""
# Viewing time is kept by page, in milliseconds. Each spell goes to the latest visit before it,
# with a second's grace because the two are stamped separately.
_ADD_VIEWING_TIME = """
    INSERT INTO viewed SELECT visit, sum(total_view_time) / 1e3 FROM (
        SELECT total_view_time, (
            SELECT id FROM moz_historyvisits
            WHERE place_id = m.place_id AND visit_date <= (m.created_at + 1000) * 1000
                AND visit_type != 9
            ORDER BY visit_date DESC LIMIT 1
        ) AS visit FROM moz_places_metadata m
    ) WHERE visit IS NOT NULL GROUP BY visit
"""
_LOADS = """
    SELECT v.id AS id, v.visit_date AS time, p.url, p.title,
        CASE WHEN v.id IN redirected THEN 'redirect'
             WHEN v.visit_type IN (4, 8) THEN 'frame'
             WHEN v.visit_type = 7 THEN 'download'
             WHEN v.visit_type = 9 THEN 'reload'
             ELSE 'page' END,
        v.from_visit, (SELECT seconds FROM viewed WHERE id = v.id)
    FROM moz_historyvisits v LEFT JOIN moz_places p ON p.id = v.place_id
"""
# Each tag of a bookmark is one more row, without a title.
_BOOKMARKS = """
    SELECT p.url, coalesce(max(b.title), p.title), min(b.dateAdded) AS added
    FROM moz_bookmarks b JOIN moz_places p ON p.id = b.fk
    WHERE b.type = 1 GROUP BY p.id ORDER BY added
"""


def read_places(db: sqlite3.Connection, since: datetime | None) -> Iterator[Entry]:
    """History, then bookmarks."""
    db.executescript(_PREPARE)
    if "moz_places_metadata" in tables(db):
        db.execute(_ADD_VIEWING_TIME)
    bookmarks = db.execute(_BOOKMARKS).fetchall()
    yield from Trail(db, _LOADS, UNIX_EPOCH).visits(since)
    for url, title, added in bookmarks:
        yield page(url, title, from_microseconds(added), bookmark=True)


def read_backup(document: Any) -> list[Entry]:
    return oldest_first(
        page(
            node.get("uri"),
            node.get("title"),
            from_microseconds(node.get("dateadded")),
            bookmark=True,
        )
        for node in leaves([document])
        if "uri" in node
    )
