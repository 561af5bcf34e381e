"""Personal settings and secrets, each a typed value under a name."""

from collections.abc import Callable, Mapping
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


_IN_MAP = "name >= ?1 || '/' AND name < ?1 || '0'"  # "0" is the character after "/"


@dataclass(frozen=True)
class PreferenceMap(Generic[T]):
    """Typed values under keys, read in the order of the keys."""

    name: str
    shape: type[T]

    def get(self, db: Database, key: str) -> T | None:
        stored = db.value("SELECT value FROM preferences WHERE name = ?", f"{self.name}/{key}")
        return None if stored is None else msgspec.json.decode(stored, type=self.shape)

    def values(self, db: Database) -> list[T]:
        rows = db.column(f"SELECT value FROM preferences WHERE {_IN_MAP} ORDER BY name", self.name)
        return list(map(msgspec.json.Decoder(self.shape).decode, rows))

    def count(self, db: Database) -> int:
        return int(db.value(f"SELECT count(*) FROM preferences WHERE {_IN_MAP}", self.name))

    def put(self, db: Database, values: Mapping[str, T]) -> None:
        encoded = {key: msgspec.json.encode(value).decode() for key, value in values.items()}
        db.run(
            "INSERT OR REPLACE INTO preferences SELECT ? || '/' || key, value FROM json_each(?)",
            self.name,
            msgspec.json.encode(encoded).decode(),
        )

    def remove(self, db: Database, key: str) -> None:
        db.run("DELETE FROM preferences WHERE name = ?", f"{self.name}/{key}")

    def replace(self, db: Database, values: Mapping[str, T]) -> None:
        with db.transaction():
            db.run(f"DELETE FROM preferences WHERE {_IN_MAP}", self.name)
            self.put(db, values)
