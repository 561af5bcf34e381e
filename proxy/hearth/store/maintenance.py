"""Care of the database file as a whole."""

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
    # This one reads the file itself, which is whole only while the log is empty.
    if db.empty_log():
        with db.transaction():
            if db.rows("PRAGMA cipher_integrity_check"):
                raise DamagedError(db.path)


def claim(db: Database) -> None:
    """Fold the log into the file, which SQLite does only for the file's sole user."""
    db.run("PRAGMA busy_timeout = 0")
    try:
        db.rows("PRAGMA journal_mode = DELETE")
    except DamagedError:
        raise
    except StorageError:
        raise HearthError(
            "Another Hearth command is using the profile; try again when it is done."
        ) from None
