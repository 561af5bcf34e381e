"""Care of the database file as a whole."""

from hearth.store.database import Database


def check(db: Database) -> None:
    """Read every page, index and reference. Raises StorageError if any is damaged."""
    if db.column("PRAGMA integrity_check(1)") != ["ok"] or db.rows("PRAGMA foreign_key_check"):
        raise db.damaged()
