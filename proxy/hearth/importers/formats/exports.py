"""History as Google Takeout and Safari export it: Chrome's synced history, and My Activity."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta

from lxml import etree

from hearth.errors import HearthError
from hearth.importers.formats.entries import (
    DAMAGED,
    FAILED,
    NO_ADDRESS,
    REDIRECT,
    RELOAD,
    Entry,
    Notice,
    SkippedRecord,
    oldest_first,
    page,
    text_of,
)
from hearth.importers.formats.text_file import TextFile
from hearth.learning.result_pages import is_redirector, query_of, unwrap
from hearth.text.dates import from_microseconds, parse_date, parse_takeout_date
from hearth.visit import Visit

CHROME_HISTORY = re.compile(r'"browser history"\s*:\s*\[', re.IGNORECASE)
SAFARI_HISTORY = re.compile(r'"history"\s*:\s*\[', re.IGNORECASE)
ACTIVITY_CARD = re.compile(r'<div\s+class="outer-cell', re.IGNORECASE)

_SKIPPED_TRANSITIONS = {
    "AUTO_SUBFRAME": REDIRECT,
    "MANUAL_SUBFRAME": REDIRECT,
    "KEYWORD_GENERATED": REDIRECT,
    "RELOAD": RELOAD,
}
# No field says what kind of activity a record is. Only its title does, which is translated.
_VISITED = re.compile(r"^(Visited|Viewed|Watched)\s")
_REACTED = re.compile(r"(Liked|Disliked|Subscribed|Unsubscribed|Dismissed|Voted|Answered)\b")
_CHANNEL = re.compile(r"https?://(?:www\.|m\.)?youtube\.com/channel/")
_CLICK_WINDOW = timedelta(minutes=10)

_ADVERTISEMENT = SkippedRecord("advertisements")
_REACTION = SkippedRecord("likes, dislikes and subscriptions")
_UNREADABLE_DATE = SkippedRecord("activities with a date that cannot be read")

_Fields = dict[str, object]


def read_chrome_history(text: TextFile) -> Iterator[Entry]:
    return oldest_first(_each(text.json_records(CHROME_HISTORY), _chrome_visit))


def read_safari_history(text: TextFile) -> Iterator[Entry]:
    return oldest_first(_each(text.json_records(SAFARI_HISTORY), _safari_visit))


def read_activity_json(text: TextFile) -> Iterator[Entry]:
    return _with_searches(oldest_first(_each(text.json_records(), _json_activity)))


def read_activity_html(text: TextFile) -> Iterator[Entry]:
    has_unreadable_dates = False
    for entry in _with_searches(oldest_first(map(_html_activity, text.sections(ACTIVITY_CARD)))):
        has_unreadable_dates |= entry is _UNREADABLE_DATE
        yield entry
    if has_unreadable_dates:
        yield Notice(
            "has dates in a language or time zone that Hearth cannot read. Export it again as "
            'JSON: in Takeout, press "Multiple formats" under My Activity and under YouTube'
        )


def _each(
    records: Iterable[tuple[object, int]], read: Callable[[_Fields], Entry]
) -> Iterator[Entry]:
    for record, _ in records:
        if isinstance(record, dict):
            yield read({key.lower(): value for key, value in record.items()})
        else:
            yield DAMAGED


def _chrome_visit(record: _Fields) -> Entry:
    if not (url := text_of(record.get("url"))):
        return NO_ADDRESS
    if is_redirector(url):
        return REDIRECT
    if skipped := _SKIPPED_TRANSITIONS.get(str(record.get("page_transition"))):
        return skipped
    return page(url, record.get("title"), from_microseconds(record.get("time_usec")))


def _safari_visit(record: _Fields) -> Entry:
    if record.get("destination_url"):
        return REDIRECT
    if record.get("latest_visit_was_load_failure"):
        return FAILED
    return page(record.get("url"), record.get("title"), from_microseconds(record.get("time_usec")))


def _json_activity(record: _Fields) -> Entry:
    try:
        time = parse_date(record.get("time"))
    except HearthError as error:
        return SkippedRecord(_UNREADABLE_DATE.reason, str(error))
    heading = text_of(record.get("title")) or ""
    title, details = _VISITED.sub("", heading), str(record.get("details"))
    return _activity(text_of(record.get("titleurl")), title, time, heading, details)


def _html_activity(markup: str) -> Entry:
    """A card's first cell has a verb and the link on its first line, and the date on its last."""
    cells = [
        div for div in etree.HTML(markup).iter("div") if "content-cell" in div.get("class", "")
    ]
    if not cells:
        return DAMAGED
    link = next(cells[0].iterchildren("a", "br"), None)
    if link is None or link.tag != "a":
        return NO_ADDRESS
    lines = [line for br in cells[0].iterchildren("br") if (line := (br.tail or "").strip())]
    if not (time := next(filter(None, map(parse_takeout_date, reversed(lines))), None)):
        return _UNREADABLE_DATE
    title, details = "".join(link.itertext()), "".join(cells[-1].itertext()) if cells[1:] else ""
    return _activity(link.get("href"), title, time, (cells[0].text or "").lstrip(), details)


def _activity(
    url: str | None, title: str, time: datetime | None, heading: str, details: str
) -> Entry:
    if "Google Ads" in details:
        return _ADVERTISEMENT
    # In any language, activity that links to a channel is about a subscription.
    is_subscription = _CHANNEL.match(url or "") and not _VISITED.match(heading)
    if is_subscription or (_REACTED.match(heading) and "youtube.com/" in (url or "")):
        return _REACTION
    return page(url, title, time)


def _with_searches(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Activity names no referrers, so a click counts for the search shortly before it."""
    search = None
    for entry in entries:
        if isinstance(entry, Visit):
            entry.source = "activity"
            if query_of(entry.url):
                search = entry
            elif (target := unwrap(entry.url)) != entry.url:
                entry.url = target
                if search and _soon_after(search, entry) and not query_of(target):
                    entry.referrer, entry.query = search.url, query_of(search.url)
        yield entry


def _soon_after(first: Visit, second: Visit) -> bool:
    if not first.visited_at or not second.visited_at:
        return False
    return second.visited_at - first.visited_at <= _CLICK_WINDOW
