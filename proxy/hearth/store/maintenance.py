"""The database's files: checking them, taking sole use of them, and setting them aside."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from hearth.errors import HearthError, StorageError
from hearth.store.database import DamagedError, Database


def check(db: Database) -> None:
    """Read every page, index and reference. Raises StorageError if any is damaged."""
    # FTS5 checks against what this connection last saw, so a new thread brings a new connection.
    with ThreadPoolExecutor(1) as fresh:
        verdict = fresh.submit(db.column, "PRAGMA integrity_check(1)").result()
    if verdict != ["ok"] or db.rows("PRAGMA foreign_key_check"):
        raise DamagedError(db.path)
    # This check reads only the main file, which is complete only while the log is empty.
    if db.empty_log():
        with db.transaction():
            if db.rows("PRAGMA cipher_integrity_check"):
                raise DamagedError(db.path)


def claim(db: Database) -> None:
    """Merge the write-ahead log into the file. This fails if another process has it open."""
    db.run("PRAGMA busy_timeout = 0")
    try:
        db.rows("PRAGMA journal_mode = DELETE")
    except DamagedError:
        raise
    except StorageError:
        raise HearthError(
            "Another Hearth command is using the profile; try again when it is done."
        ) from None


def with_logs(database: Path) -> list[Path]:
    """A database and the files that SQLite keeps beside it."""
    return [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm", "-journal")]


def set_aside(database: Path) -> Path:
    """Rename a database, with its logs, to a name that is free."""
    stem = f"set-aside-{time.strftime('%Y%m%d')}"
    names = (database.with_name(f"{stem}-{number}.db") for number in count(1))
    aside = next(name for name in names if not any(map(Path.exists, with_logs(name))))
    for file, new_name in zip(with_logs(database), with_logs(aside), strict=True):
        if file.exists():
            file.rename(new_name)
    return aside


def all_aside(database: Path) -> list[Path]:
    return sorted(database.parent.glob("set-aside-*-*.db"))
