"""Safari: the `History.db` database, and the history file of its export."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from hearth.importers.formats.documents import Fields, read_records
from hearth.importers.formats.entries import FAILED, REDIRECT, Entry, page
from hearth.importers.formats.trail import Trail
from hearth.text.dates import SAFARI_EPOCH, from_microseconds

# Safari keeps neither referrers nor time on page.
_LOADS = """
    SELECT v.id AS id, CAST(round(v.visit_time * 1e6) AS INTEGER) AS time, i.url, v.title,
        CASE WHEN v.redirect_destination THEN 'redirect'
             WHEN NOT v.load_successful THEN 'failed'
             ELSE 'page' END,
        NULL
    FROM history_visits v LEFT JOIN history_items i ON i.id = v.history_item
"""


def read_history(db: sqlite3.Connection, since: datetime | None) -> Iterator[Entry]:
    return Trail(db, _LOADS, SAFARI_EPOCH).visits(since)


def read_export(document: Any) -> list[Entry]:
    return read_records(document["history"], _exported_visit)


def _exported_visit(record: Fields) -> Entry:
    if record.get("destination_url"):
        return REDIRECT
    if record.get("latest_visit_was_load_failure"):
        return FAILED
    return page(record.get("url"), record.get("title"), from_microseconds(record.get("time_usec")))
