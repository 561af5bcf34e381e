"""Google Takeout: Chrome's synced history, and My Activity in its JSON form."""

import re
from datetime import timedelta
from typing import Any

from hearth.importers.formats.documents import Fields, read_records
from hearth.importers.formats.entries import REDIRECT, RELOAD, Entry, SkippedRecord, page, text_of
from hearth.learning.result_pages import query_of, unwrap
from hearth.text.dates import date_or_none, from_microseconds
from hearth.visit import Visit

_SKIPPED_TRANSITIONS = {
    "AUTO_SUBFRAME": REDIRECT,
    "MANUAL_SUBFRAME": REDIRECT,
    "KEYWORD_GENERATED": REDIRECT,
    "RELOAD": RELOAD,
}
_VERB = re.compile(r"^(Visited|Viewed|Watched) ")
_CLICK_WINDOW = timedelta(minutes=10)


def read_history(document: Any) -> list[Entry]:
    return read_records(document["browser history"], _history_visit)


def read_activity(document: Any) -> list[Entry]:
    """Activity names no referrers, so a click counts for the search shortly before it."""
    entries = read_records(document, _activity_visit)
    search = None
    for visit in entries:
        if not isinstance(visit, Visit):
            continue
        if query_of(visit.url):
            search = visit
        elif (target := unwrap(visit.url)) != visit.url:
            visit.url = target
            if search and _soon_after(search, visit) and not query_of(target):
                visit.referrer, visit.query = search.url, query_of(search.url)
    return entries


def _history_visit(record: Fields) -> Entry:
    url = text_of(record.get("url"))
    if url and unwrap(url) != url:
        return REDIRECT
    if skipped := _SKIPPED_TRANSITIONS.get(str(record.get("page_transition"))):
        return skipped
    return page(url, record.get("title"), from_microseconds(record.get("time_usec")))


def _activity_visit(record: Fields) -> Entry:
    if "Google Ads" in str(record.get("details")):
        return SkippedRecord("advertisements")
    title = _VERB.sub("", text_of(record.get("title")) or "")
    return page(record.get("titleurl"), title, date_or_none(record.get("time")))


def _soon_after(first: Visit, second: Visit) -> bool:
    if not first.visited_at or not second.visited_at:
        return False
    return second.visited_at - first.visited_at <= _CLICK_WINDOW
