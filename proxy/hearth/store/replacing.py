"""Replacing an empty profile's whole content with a backup's, and what must stay out of backups."""

from concurrent.futures import ThreadPoolExecutor

from hearth.errors import HearthError
from hearth.store.database import Database

# Secrets that admit browsers and scripts. Restoring them would let a revoked device back in.
ACCESS_TABLES = ("pairings", "pairing_codes")

# A profile that has rows only in these has no history and no decisions yet.
_FILLED_FROM_THE_START = (*ACCESS_TABLES, "version", "clock", "preferences", "derived")


def is_empty(db: Database) -> bool:
    tables = db.column(
        """SELECT name FROM pragma_table_list
           WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'"""
    )
    return not any(
        db.value(f"SELECT 1 FROM {table} LIMIT 1")
        for table in tables
        if table not in _FILLED_FROM_THE_START
    )


def remove_access(db: Database) -> None:
    with db.transaction():
        for table in ACCESS_TABLES:
            db.run(f"DELETE FROM {table}")


def replace_empty(own: Database, backup: Database) -> None:
    """Copy the backup page by page, so that no table or column can be missed.

    Browsers that are paired here stay paired. `backup` must be a scratch copy, as it is changed.
    """
    with backup.transaction():
        remove_access(backup)
        for table in ACCESS_TABLES:
            for row in own.rows(f"SELECT * FROM {table}"):
                backup.run(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
        # A running server drops its caches when it sees a version that it has not seen before.
        backup.run(
            "UPDATE version SET revision = max(revision, ?) + 1, epoch = max(epoch, ?) + 1",
            *own.version(),
        )

    def require_empty() -> None:
        with ThreadPoolExecutor(1) as reader:  # this thread's connection is busy with the copy
            if not reader.submit(is_empty, own).result():
                raise HearthError("The profile changed during the restore; restore again.")

    own.overwrite_with(backup, once_locked=require_empty)
