"""Takes a snapshot of a browser's database, which the browser may have locked and in use.

The snapshot is not encrypted, so it has no name on disk and is gone however the process ends.
"""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from hearth.drafts import scratch_folder
from hearth.importers.formats.entries import FileError, nameless_database
from hearth.importers.formats.text_file import MAX_RECORD_LENGTH

# The newest visits are in the write-ahead log; the journal undoes a half-written change.
_SUFFIXES = ("", "-wal", "-journal")
_ATTEMPTS = 5
_PAUSE_SECONDS = 0.2


@contextmanager
def snapshot(source: Path | IO[bytes]) -> Iterator[sqlite3.Connection]:
    """A checked copy of the database, which may be written to."""
    with closing(nameless_database()) as db:
        if isinstance(source, Path):
            _copy_at_rest(source.resolve(), db)
        else:
            _copy_upload(source, db)
        db.text_factory = lambda data: data.decode(errors="replace")
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_RECORD_LENGTH)
        db.execute("PRAGMA trusted_schema = OFF")
        if db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise FileError("is a damaged database")
        yield db


def _copy_at_rest(source: Path, db: sqlite3.Connection) -> None:
    """Copy the files, and try again if the browser wrote to any of them meanwhile."""
    for _ in range(_ATTEMPTS):
        before = _versions(source)
        try:
            _copy_files(source, [suffix for suffix, (size, _) in before.items() if size], db)
        except (FileNotFoundError, sqlite3.DatabaseError):
            if _versions(source) == before:
                raise
        if _versions(source) == before:
            return
        time.sleep(_PAUSE_SECONDS)
    raise FileError("kept changing while it was read; try again, or close the browser")


def _copy_files(source: Path, suffixes: list[str], db: sqlite3.Connection) -> None:
    if suffixes == [""]:
        _load(f"{source.as_uri()}?immutable=1", db)  # takes no lock and writes nothing
        return
    # SQLite applies a log or a journal only to files with names, so these exist for a moment.
    with scratch_folder() as folder:
        for suffix in suffixes:
            shutil.copyfile(f"{source}{suffix}", folder / f"history{suffix}")
        _load((folder / "history").as_uri(), db)


def _copy_upload(upload: IO[bytes], db: sqlite3.Connection) -> None:
    with scratch_folder() as folder:
        with (folder / "history").open("wb") as copy:
            shutil.copyfileobj(upload, copy)
        _load(f"{(folder / 'history').as_uri()}?immutable=1", db)


def _load(uri: str, db: sqlite3.Connection) -> None:
    # SQLite takes the server of a Windows share as part of the path, not as the URI's host.
    uri = uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)
    with closing(sqlite3.connect(uri, uri=True)) as source:
        source.backup(db)


def _versions(source: Path) -> dict[str, tuple[int, int]]:
    versions = {}
    for suffix in _SUFFIXES:
        with suppress(FileNotFoundError):
            status = Path(f"{source}{suffix}").stat()
            versions[suffix] = (status.st_size, status.st_mtime_ns)
    return versions
