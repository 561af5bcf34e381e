"""Turns a browser's table of page loads into visits, following redirects back to the referrer."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import msgspec

from hearth.importers.formats.entries import (
    DAMAGED,
    FAILED,
    NO_ADDRESS,
    REDIRECT,
    RELOAD,
    Entry,
    SkippedRecord,
    search_behind,
    text_of,
)
from hearth.learning.result_pages import is_redirector, query_of
from hearth.text.dates import MICROSECOND, from_microseconds
from hearth.visit import Visit

_LONGEST_CHAIN = 20  # browsers follow no more redirects; this also ends a loop in a damaged file
_SKIPPED = {
    "redirect": REDIRECT,
    "frame": REDIRECT,
    "reload": RELOAD,
    "failed": FAILED,
    "download": SkippedRecord("downloads"),
}


class Load(msgspec.Struct, array_like=True):
    """A row of the query that `PageLoads` is given, with its columns in this order."""

    id: int
    time: int | None  # microseconds since the browser's epoch
    url: str | None
    title: str | None
    kind: str  # "page", or a key of _SKIPPED
    source: int | None  # the load that led to this one
    seconds: float | None = None
    term: str | None = None  # what was searched for, if the browser knows this as a results page
    outside_referrer: str | None = None  # one that is not in the history itself


@dataclass(frozen=True)
class PageLoads:
    db: sqlite3.Connection
    query: str
    epoch: datetime

    def visits(self, since: datetime | None) -> Iterator[Entry]:
        rows = f"SELECT * FROM ({self.query})"
        if since:
            rows += f" WHERE time >= {(since - self.epoch) // MICROSECOND}"
        for row in self.db.execute(f"{rows} ORDER BY time, id"):
            yield self._entry(load) if (load := _load(row)) else DAMAGED

    def _entry(self, load: Load) -> Entry:
        if not load.url:
            return NO_ADDRESS
        if _is_redirect(load):
            return REDIRECT
        if load.kind != "page":
            return _SKIPPED[load.kind]
        referrer, term = self._origin(load)
        # A known engine's results page is recognised by its address, and is not itself a result.
        term = None if query_of(load.url) else text_of(term)
        return Visit(
            url=load.url,
            title=text_of(load.title),
            visited_at=from_microseconds(load.time, self.epoch),
            referrer=referrer,
            query=term or search_behind(load.url, referrer),
            seconds=load.seconds if load.seconds and load.seconds > 0 else None,
        )

    def _origin(self, load: Load) -> tuple[str | None, str | None]:
        """The page that the user came from, and the nearest search term on the way."""
        term = load.term
        for _ in range(_LONGEST_CHAIN):
            source = self._source(load)
            if not source:
                return load.outside_referrer or None, term
            load, term = source, term or source.term
            if not _is_redirect(load):
                return load.url, term
        return None, term

    def _source(self, load: Load) -> Load | None:
        if not load.source:
            return None
        rows = self.db.execute(f"SELECT * FROM ({self.query}) WHERE id = ?", [load.source])
        return _load(row) if (row := rows.fetchone()) else None


def _is_redirect(load: Load) -> bool:
    # Engines redirect clicks by script, which a browser may record as an ordinary page.
    return load.kind in ("redirect", "frame") or bool(load.url and is_redirector(load.url))


def _load(row: tuple[object, ...]) -> Load | None:
    try:
        return msgspec.convert(row, Load)
    except msgspec.ValidationError:
        return None
