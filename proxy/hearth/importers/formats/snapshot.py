"""Opens a private copy of a browser's database, which the browser may have locked and in use."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from hearth.importers.formats.entries import FileError

# The newest visits are in the write-ahead log; the journal undoes a half-written change.
_SUFFIXES = ("", "-wal", "-journal")
_ATTEMPTS = 5
_PAUSE_SECONDS = 0.2


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """A checked copy that may be written to, and is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="hearth-") as folder:
        copy = Path(folder, "history")
        _copy_at_rest(path.resolve(), copy)
        # A reader may be advanced from one worker thread after another, never from two at once.
        with closing(sqlite3.connect(copy, isolation_level=None, check_same_thread=False)) as db:
            db.text_factory = lambda data: data.decode(errors="replace")
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA temp_store = MEMORY")  # nothing spills outside the folder
            db.execute("PRAGMA synchronous = OFF")
            if db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                raise FileError("is a damaged database")
            yield db


def tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def columns(db: sqlite3.Connection, table: str) -> set[str]:
    """Empty for a table that this version of the browser does not have."""
    if table not in tables(db):
        return set()
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])}


def _copy_at_rest(source: Path, copy: Path) -> None:
    """The files only fit together if the browser wrote to none of them meanwhile."""
    for _ in range(_ATTEMPTS):
        before = _versions(source)
        for suffix in _SUFFIXES:
            Path(f"{copy}{suffix}").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            for suffix in before:
                shutil.copyfile(f"{source}{suffix}", f"{copy}{suffix}")
            if _versions(source) == before:
                return
        time.sleep(_PAUSE_SECONDS)
    raise FileError("kept changing while it was read; try again, or close the browser")


def _versions(source: Path) -> dict[str, tuple[int, int]]:
    versions = {}
    for suffix in _SUFFIXES:
        with suppress(FileNotFoundError):
            status = Path(f"{source}{suffix}").stat()
            versions[suffix] = (status.st_size, status.st_mtime_ns)
    return versions
