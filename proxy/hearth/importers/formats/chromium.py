"""Chrome, Chromium, Brave, Edge and Vivaldi: the `History` database and the `Bookmarks` file."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from hearth.importers.formats.documents import leaves, oldest_first
from hearth.importers.formats.entries import Entry, page
from hearth.importers.formats.snapshot import columns
from hearth.importers.formats.trail import Trail
from hearth.text.dates import CHROMIUM_EPOCH, from_microseconds

# The low byte of a transition is its type: 3 and 4 are frames, 8 is a reload, and 10 is a visit
# made up for a search keyword. Bit 0x20000000 marks the end of a redirect chain.
_LOADS = """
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
_OPTIONAL = {
    "opener": ("v.opener_visit", "visits", "opener_visit"),
    "duration": ("v.visit_duration", "visits", "visit_duration"),
    "referrer": ("v.external_referrer_url", "visits", "external_referrer_url"),
    "foreground": (_FOREGROUND, "context_annotations", "total_foreground_duration"),
    "term": (_TERM, "keyword_search_terms", "term"),
}


def read_history(db: sqlite3.Connection, since: datetime | None) -> Iterator[Entry]:
    parts = {
        name: expression if column in columns(db, table) else "NULL"
        for name, (expression, table, column) in _OPTIONAL.items()
    }
    return Trail(db, _LOADS.format_map(parts), CHROMIUM_EPOCH).visits(since)


def read_bookmarks(document: Any) -> list[Entry]:
    return oldest_first(
        page(
            node.get("url"),
            node.get("name"),
            from_microseconds(node.get("date_added"), CHROMIUM_EPOCH),
            bookmark=True,
        )
        for node in leaves(document["roots"].values())
        if "url" in node
    )
