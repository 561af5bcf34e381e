"""The entries that a format's parser yields, and the helpers that all parsers share."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import msgspec

from hearth.errors import HearthError
from hearth.learning.result_pages import query_of
from hearth.visit import Visit


@dataclass(frozen=True)
class SkippedRecord:
    """One record that was left out."""

    reason: str  # worded to follow a count: "12 reloads"
    detail: str | None = None  # the line and the value at fault, never an address or a query


@dataclass(frozen=True)
class Notice:
    """Something that the user should know about a file, in words that follow its name."""

    text: str


@dataclass(frozen=True)
class Record:
    """A line of Hearth's own export that is not a visit: a rule, a mark, a ledger entry."""

    fields: dict[str, Any]
    length: int = field(default=0, compare=False)  # of the line, so that batches can be kept small


Entry = Visit | SkippedRecord | Notice | Record

REDIRECT = SkippedRecord("redirects and frames")
RELOAD = SkippedRecord("reloads")
FAILED = SkippedRecord("pages that did not load")
NO_ADDRESS = SkippedRecord("records without an address")
DAMAGED = SkippedRecord("damaged records")


class FileError(HearthError):
    """Why a whole file is refused, in words that follow its name: "is empty"."""


def text_of(value: object) -> str | None:
    """Text that can be stored. JSON may hold half of a surrogate pair, which UTF-8 cannot."""
    if not isinstance(value, str):
        return None
    return value.encode(errors="ignore").decode().strip() or None


def page(url: object, title: object, time: datetime | None) -> Entry:
    """A visit from fields that may be missing or of any type."""
    address = text_of(url)
    return Visit(address, text_of(title), visited_at=time) if address else NO_ADDRESS


def bookmark(url: object, title: object, added: datetime | None, *remarks: object) -> Entry:
    """Like `page`. The remarks are the user's notes and tags, which become searchable text."""
    if address := text_of(url):
        return Visit(address, text_of(title), joined(remarks), added, bookmark=True)
    return NO_ADDRESS


def joined(remarks: Iterable[object]) -> str | None:
    return " ".join(filter(None, map(text_of, remarks))) or None


def search_behind(url: str, referrer: str | None) -> str | None:
    """The query that a page was a result of. A results page is not a result of the one before."""
    return query_of(referrer) if referrer and not query_of(url) else None


def nameless_database() -> sqlite3.Connection:
    """A database that spills to disk, in a file that is gone however the process ends."""
    # A parser may be advanced from one worker thread after another, never from two at once.
    db = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA temp_store = FILE")
    return db


def oldest_first(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Sorts the visits on disk, and passes on all other entries at once.

    Page ids then rise with time, which lets the text index find the newest matches quickly.
    """
    with closing(nameless_database()) as db:
        db.executescript("CREATE TABLE visits (time, visit); BEGIN")
        for entry in entries:
            if isinstance(entry, Visit):
                time = entry.visited_at and entry.visited_at.timestamp()
                db.execute("INSERT INTO visits VALUES (?, ?)", (time, msgspec.json.encode(entry)))
            else:
                yield entry
        db.execute("CREATE INDEX by_time ON visits (time)")
        for (visit,) in db.execute("SELECT visit FROM visits ORDER BY time NULLS LAST, rowid"):
            yield msgspec.json.decode(visit, type=Visit)
