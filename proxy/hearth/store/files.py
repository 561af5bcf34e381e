"""Putting whole files in place and aside, so that a crash leaves the old or the new."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from hearth.errors import StorageError


def with_logs(database: Path) -> list[Path]:
    """A database and the files that SQLite keeps beside it."""
    return [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm", "-journal")]


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """An empty, owner-only file, which takes the place of `path` if the block succeeds."""
    discard_draft(path)
    draft = _draft_of(path)
    try:
        draft.touch(mode=0o600, exist_ok=False)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        discard_draft(path)


def discard_draft(path: Path) -> None:
    for file in filter(os.path.lexists, with_logs(_draft_of(path))):
        file.unlink()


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


def sync_folder(folder: Path) -> None:
    """Make a new name outlast a power cut. Windows cannot open a folder, and has no need to."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.draft")
