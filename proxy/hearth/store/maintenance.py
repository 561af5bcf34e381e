"""Checking the database file, and taking sole use of it."""

from concurrent.futures import ThreadPoolExecutor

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
