"""What a reader yields, and the steps that all readers share."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from hearth.errors import HearthError
from hearth.learning.result_pages import query_of
from hearth.visit import Visit


@dataclass(frozen=True)
class SkippedRecord:
    """One record that was left out."""

    reason: str  # reads well after a count: "12 reloads"
    detail: str | None = None  # the line and the value at fault, never an address or a query


@dataclass(frozen=True)
class Record:
    """A line of Hearth's own export that is not a visit: a rule, a mark, a ledger entry."""

    fields: dict[str, Any]


Entry = Visit | SkippedRecord | Record

REDIRECT = SkippedRecord("redirects and frames")
RELOAD = SkippedRecord("reloads")
FAILED = SkippedRecord("pages that did not load")
NO_ADDRESS = SkippedRecord("records without an address")
DAMAGED = SkippedRecord("damaged records")


class FileError(HearthError):
    """Why a whole file is refused, in words that follow its name: "is empty"."""


def text_of(value: object) -> str | None:
    """Text that can be stored: JSON may hold half of a character, which UTF-8 cannot."""
    if not isinstance(value, str):
        return None
    return value.encode(errors="ignore").decode().strip() or None


def page(url: object, title: object, time: datetime | None, *, bookmark: bool = False) -> Entry:
    """A visit or bookmark from fields that may be missing or of any type."""
    if address := text_of(url):
        return Visit(address, text_of(title), visited_at=time, bookmark=bookmark)
    return NO_ADDRESS


def search_behind(url: str, referrer: str | None) -> str | None:
    """The query that a page was a result for. One search that follows another is no result."""
    return query_of(referrer) if referrer and not query_of(url) else None
