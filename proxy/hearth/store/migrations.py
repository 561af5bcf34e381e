"""Bringing a database from an older format up to date.

formats/N.sql turns format N - 1 into format N, and a released file never changes. Work that SQL
cannot do goes in a module formats/NAME.py with a function `upgrade(db)`. The script calls it at
the right place with the line `-- python: NAME`.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import sqlcipher3

from hearth.errors import StorageError

if TYPE_CHECKING:
    from hearth.store.database import Database

T = TypeVar("T")

FORMATS = sorted((Path(__file__).parent / "formats").glob("*.sql"), key=lambda sql: int(sql.stem))

_PYTHON_STEP = re.compile(r"^-- python: (\w+)$", re.MULTILINE)


def migrate(db: "Database") -> None:
    """All steps share one transaction, so a failure or a kill leaves the old format whole."""
    if not _scripts_due(db):
        return
    if db.value("PRAGMA user_version") and _is_watched():
        sys.stderr.write("Upgrading your profile. If this is interrupted, nothing is lost.\n")
    try:
        with db.large_cache(), db.transaction():
            for script in _scripts_due(db):  # another process may have been quicker
                _run(db, script.read_text(encoding="utf-8"))
            db.run(f"PRAGMA user_version = {len(FORMATS)}")
    except sqlcipher3.DatabaseError as error:
        raise StorageError(
            f"{db.path} could not be brought up to date ({error}) and was left as it is."
        ) from None


def with_progress(items: Sequence[T], description: str) -> Iterable[T]:
    """For the loop of a Python step: shows a progress bar if standard error is a terminal."""
    if not (items and _is_watched()):
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, console=Console(stderr=True), transient=True)


def _is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


def _scripts_due(db: "Database") -> list[Path]:
    found = db.value("PRAGMA user_version")
    if found > len(FORMATS):
        raise StorageError(f"{db.path} was written by a newer Hearth; upgrade to open it.")
    return FORMATS[found:]


def _run(db: "Database", script: str) -> None:
    for place, part in enumerate(_PYTHON_STEP.split(script)):
        if place % 2:
            import_module(f"hearth.store.formats.{part}").upgrade(db)
        else:
            for statement in _statements(part):
                db.rows(statement)


def _statements(sql: str) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction."""
    statement = ""
    for piece in sql.split(";"):
        statement += f"{piece};"
        if sqlcipher3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
