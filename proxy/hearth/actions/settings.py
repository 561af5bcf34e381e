"""Changing settings, the list of engines, and their API keys.

A change to the list is applied to the file as it stands, and names its engine by kind and
address. So a page that shows an older list cannot undo what was changed elsewhere.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from hearth.config import Config, EngineSettings
from hearth.config_file import ConfigFile
from hearth.engines import KINDS
from hearth.engines.engine import names_of
from hearth.errors import HearthError
from hearth.net.model import require_model_name
from hearth.search.sources import ENGINE_KEYS
from hearth.store import Database

MAX_KEY_LENGTH = 500

# Engines for the whole web that need no key, in the order in which they are proposed as a spare.
_SPARES = ("tavily", "duckduckgo")


def update_settings(config: ConfigFile, changes: Mapping[str, Any]) -> Config:
    if isinstance(model := changes.get("ranking.model"), str) and model:
        require_model_name(model)
    return config.update(changes)


def add_engine(file: ConfigFile, engine: EngineSettings, place: int | None = None) -> Config:
    """Insert the engine at `place`, counted from 0, or else at the end."""

    def add(engines: list[EngineSettings]) -> None:
        if any(_is_same(engine, other) for other in engines):
            raise HearthError("That engine is set up already.")
        engines.insert(len(engines) if place is None else place, engine)

    return _edit(file, add)


def remove_engine(file: ConfigFile, engine: EngineSettings) -> Config:
    def remove(engines: list[EngineSettings]) -> None:
        del engines[place_of(engines, engine)]
        if not engines:
            raise HearthError("That is the only engine; add another first.")

    return _edit(file, remove)


def move_engine(file: ConfigFile, engine: EngineSettings, place: int) -> Config:
    """The engine at place 0 is asked first."""
    return _edit(file, lambda listed: listed.insert(place, listed.pop(place_of(listed, engine))))


def place_of(engines: Sequence[EngineSettings], engine: EngineSettings) -> int:
    for place, other in enumerate(engines):
        if _is_same(engine, other):
            return place
    raise HearthError("That engine is no longer in the list.")


def engine_called(file: ConfigFile, name: str) -> EngineSettings:
    """The engine that a person means by its name or its number."""
    engines = file.read().engines
    names = [called.name for called in names_of(engines)]
    found = [one for n, one in enumerate(engines) if name in (one.kind, names[n], str(n + 1))]
    if len(found) != 1:
        problem = "There are several engines" if found else "There is no engine"
        raise HearthError(f"{problem} {name[:40]!r}; use a number from `hearth config engines`.")
    return found[0]


def proposed_spare(engines: Sequence[EngineSettings]) -> str | None:
    """The kind to propose to someone who has only one engine. Nothing is added unasked."""
    if len(engines) > 1:
        return None
    return next(kind for kind in _SPARES if kind != engines[0].kind)


def save_key(db: Database, kind: str, key: str) -> None:
    key = key.strip()
    _require_keyed(kind)
    if not (0 < len(key) <= MAX_KEY_LENGTH and key.isascii() and key.isprintable()):
        raise HearthError(f"An API key is one line of 1 to {MAX_KEY_LENGTH} ASCII characters.")
    ENGINE_KEYS.update(db, lambda keys: keys | {kind: key})


def delete_key(db: Database, kind: str) -> None:
    _require_keyed(kind)
    ENGINE_KEYS.update(db, lambda keys: {name: key for name, key in keys.items() if name != kind})


def kinds_with_key(db: Database) -> set[str]:
    return set(ENGINE_KEYS.get(db))


def _require_keyed(kind: str) -> None:
    keyed = [name for name, known in KINDS.items() if known.key_url]
    if kind not in keyed:
        raise HearthError(f"Only these engines take a key: {', '.join(keyed)}.")


def _is_same(one: EngineSettings, other: EngineSettings) -> bool:
    return (one.kind, one.url) == (other.kind, other.url)


def _edit(file: ConfigFile, change: Callable[[list[EngineSettings]], None]) -> Config:
    def changes_to(config: Config) -> dict[str, object]:
        engines = list(config.engines)
        change(engines)
        return {"engines": engines}

    return file.revise(changes_to)
