"""A database's files, and setting them aside when they cannot be opened."""

import time
from itertools import count
from pathlib import Path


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
