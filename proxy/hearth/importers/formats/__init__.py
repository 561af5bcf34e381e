"""Reads history and bookmark files, knowing each by its content and never changing it.

Limits: 4,000 MB for a database or a JSON Lines file, and 16 million characters for a line; 300 MB
for any other file, or for the history in a zip, which may hold 100,000 files and expand 100-fold.
"""

import codecs
import sqlite3
import stat
import sys
from collections.abc import Generator, Iterator
from datetime import datetime
from pathlib import Path

from hearth.errors import HearthError
from hearth.importers.formats import chromium, firefox, safari
from hearth.importers.formats.archive import read_archive
from hearth.importers.formats.documents import MAX_DOCUMENT_BYTES, decode
from hearth.importers.formats.entries import Entry, FileError, Record, SkippedRecord
from hearth.importers.formats.json_lines import parse_visit, read_lines
from hearth.importers.formats.recognition import HEAD_BYTES, document_reader, is_json_lines
from hearth.importers.formats.snapshot import snapshot, tables
from hearth.visit import Visit

__all__ = ["Entry", "Record", "SkippedRecord", "parse_visit", "read"]

MAX_STREAMED_BYTES = 4_000_000_000

_DATABASES = (
    ({"visits", "urls"}, chromium.read_history),
    ({"moz_historyvisits", "moz_places", "moz_bookmarks"}, firefox.read_places),
    ({"history_visits", "history_items"}, safari.read_history),
)


def read(path: Path, since: datetime | None = None) -> Generator[Entry, None, None]:
    """Everything in the file, oldest first where the format allows.

    With `since` (which needs a zone), visits and bookmarks dated before it are passed over.
    Closing the generator early removes the private copy of a database at once.
    """
    try:
        for entry in _read(path, since):
            time = entry.visited_at if isinstance(entry, Visit) else None
            if not (since and time and time < since):
                yield entry
    except FileError as error:
        raise HearthError(f"{path} {error}.") from error
    except OSError as error:
        raise HearthError(f"{path} cannot be read: {_explain(error)}.") from error


def _read(path: Path, since: datetime | None) -> Iterator[Entry]:
    head = _head(path)
    if head.startswith(b"SQLite format 3\0"):
        _check_size(path, MAX_STREAMED_BYTES)
        yield from _read_database(path, since)
    elif head.startswith((b"PK\3\4", b"PK\5\6")):
        yield from read_archive(path)
    elif reader := document_reader(head):
        _check_size(path, MAX_DOCUMENT_BYTES)
        yield from reader(decode(path.read_bytes()))
    elif is_json_lines(head):
        _check_size(path, MAX_STREAMED_BYTES)
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            yield from read_lines(file)
    elif head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise FileError("is UTF-16 text; save it as UTF-8")
    else:
        raise FileError(
            "is not browser history, bookmarks, a Takeout or Safari export, "
            'or JSON Lines with one {"url": …} to a line'
        )


def _head(path: Path) -> bytes:
    if not stat.S_ISREG(path.stat().st_mode):
        raise FileError("is a folder, not a file" if path.is_dir() else "is not a regular file")
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if not head:
        raise FileError("is empty")
    return head


def _check_size(path: Path, limit: int) -> None:
    if path.stat().st_size > limit:
        raise FileError(f"is larger than the limit of {limit // 10**6:,} MB")


def _read_database(path: Path, since: datetime | None) -> Iterator[Entry]:
    try:
        with snapshot(path) as db:
            reader = next((reader for needed, reader in _DATABASES if needed <= tables(db)), None)
            if not reader:
                raise FileError("is a database, but not a browser's history")
            yield from reader(db, since)
    except sqlite3.Error as error:
        raise FileError(f"is a database that cannot be read ({error})") from error
    except UnicodeError as error:  # SQLite's own message quoted the damaged bytes
        raise FileError("is a damaged database") from error


def _explain(error: OSError) -> str:
    if isinstance(error, PermissionError) and sys.platform == "darwin":
        return "permission denied (Safari's history needs Full Disk Access, in System Settings)"
    return (error.strerror or "the system gave no reason").lower()
