"""Small personal settings and secrets, each a typed value under a name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from hearth.store.database import Database

T = TypeVar("T")


@dataclass(frozen=True)
class Preference(Generic[T]):
    """Declared beside the code that uses it: `PAUSED = Preference("paused", bool, False)`."""

    name: str
    shape: type[T]
    default: T

    def get(self, db: Database) -> T:
        stored = db.value("SELECT value FROM preferences WHERE name = ?", self.name)
        return self.default if stored is None else msgspec.json.decode(stored, type=self.shape)

    def set(self, db: Database, value: T) -> None:
        with db.change():
            encoded = msgspec.json.encode(value).decode()
            db.run("INSERT OR REPLACE INTO preferences VALUES (?, ?)", self.name, encoded)

    def update(self, db: Database, edit: Callable[[T], T]) -> T:
        with db.transaction():
            value = edit(self.get(db))
            self.set(db, value)
        return value
