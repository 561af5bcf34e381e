"""Reads history and bookmark files, recognising each format by content. No file is changed."""

import io
import sqlite3
import stat
import sys
from collections.abc import Generator, Iterator
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple

from hearth.errors import HearthError
from hearth.importers.formats import archive, bookmarks
from hearth.importers.formats.databases import read_database
from hearth.importers.formats.entries import Entry, FileError, Notice, Record, SkippedRecord
from hearth.importers.formats.fields import parse_visit
from hearth.importers.formats.recognition import recognise
from hearth.importers.formats.snapshot import snapshot
from hearth.importers.formats.text_file import TextFile
from hearth.visit import Visit

__all__ = [
    "Entry",
    "Notice",
    "OpenFile",
    "Record",
    "SkippedRecord",
    "Source",
    "explain_denial",
    "parse_visit",
    "read",
]

MAX_FILE_BYTES = 4_000_000_000


class OpenFile(NamedTuple):
    """A file that has no path, such as an upload. Reading it closes it."""

    name: str
    content: IO[bytes]

    def __str__(self) -> str:
        return self.name


Source = Path | OpenFile


def read(source: Source, since: datetime | None = None) -> Generator[Entry, None, None]:
    """Everything in the file, oldest first where the format allows.

    With `since` (which needs a zone), visits and bookmarks dated before it are passed over.
    """
    try:
        with source.content if isinstance(source, OpenFile) else _opened(source) as file:
            for entry in _read(file, source, since):
                time = entry.visited_at if isinstance(entry, Visit) else None
                if not (since and time and time < since):
                    yield entry
    except FileError as error:
        raise HearthError(f"{source} {error}.") from error
    except PermissionError as error:
        raise HearthError(f"{source} cannot be read: {explain_denial()}.") from error
    except (OSError, sqlite3.Error) as error:  # SQLite fails here when the temporary folder is full
        cause = getattr(error, "strerror", None) or str(error)
        raise HearthError(f"{source} cannot be read: {cause.lower()}.") from error
    except UnicodeError as error:
        raise HearthError(f"{source} is damaged text; save it as UTF-8.") from error


def explain_denial(platform: str = sys.platform) -> str:
    if platform != "darwin":
        return "permission denied"
    return (
        "macOS denies access. In System Settings, under Privacy & Security, give Full Disk Access "
        "to the program that runs Hearth, such as Terminal, and start that again"
    )


def _opened(path: Path) -> IO[bytes]:
    if not stat.S_ISREG(path.stat().st_mode):
        raise FileError("is a folder, not a file" if path.is_dir() else "is not a regular file")
    return path.open("rb")


def _read(file: IO[bytes], source: Source, since: datetime | None) -> Iterator[Entry]:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    signature = file.read(16)
    file.seek(0)
    if not size:
        raise FileError("is empty")
    if signature.startswith((b"PK\3\4", b"PK\5\6")):
        return archive.read_zip(file, size)
    if signature.startswith(b"\x1f\x8b"):
        return archive.read_tgz(file, size)
    if size > MAX_FILE_BYTES:
        raise FileError(f"is larger than the limit of {MAX_FILE_BYTES // 10**6:,} MB")
    if signature == b"SQLite format 3\0":
        return _read_database(source if isinstance(source, Path) else file, since)
    is_compressed = signature.startswith(bookmarks.MOZILLA_LZ4)
    text = TextFile(bookmarks.decompressed(file) if is_compressed else file)
    if text_format := recognise(text.head):
        return text_format.read(text)
    raise FileError(
        "is not browser history, bookmarks, a Takeout or Safari export, "
        'or CSV or JSON with a "url" for each page'
    )


def _read_database(source: Path | IO[bytes], since: datetime | None) -> Iterator[Entry]:
    try:
        with snapshot(source) as db:
            yield from read_database(db, since)
    except sqlite3.Error as error:
        raise FileError(f"is a database that cannot be read ({error})") from error
    except UnicodeError as error:  # SQLite's own message quoted the damaged bytes
        raise FileError("is a damaged database") from error
