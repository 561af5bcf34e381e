"""Changing which engines there are, and their API keys."""

from collections.abc import Sequence

from hearth.config import ConfigFile, EngineSettings
from hearth.engines import KINDS
from hearth.errors import HearthError
from hearth.search.sources import ENGINE_KEYS
from hearth.store import Database

MAX_KEY_LENGTH = 500


def add_engine(file: ConfigFile, kind: str, url: str | None) -> None:
    engines = file.read().engines
    if any((engine.kind, engine.url) == (kind, url) for engine in engines):
        raise HearthError("That engine is set up already.")
    file.update({"engines": [*engines, {"kind": kind, "url": url}]})


def remove_engine(file: ConfigFile, name: str) -> None:
    _, others = _single_out(file.read().engines, name)
    if not others:
        raise HearthError("That is the only engine; add another first.")
    file.update({"engines": others})


def make_default(file: ConfigFile, name: str) -> None:
    chosen, others = _single_out(file.read().engines, name)
    file.update({"engines": [chosen, *others]})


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


def _single_out(
    engines: Sequence[EngineSettings], name: str
) -> tuple[EngineSettings, list[EngineSettings]]:
    """The engine that a kind or a place in the list names, and the rest."""
    places = [n for n, engine in enumerate(engines) if name in (engine.kind, str(n + 1))]
    if len(places) != 1:
        problem = "There are several engines" if places else "There is no engine"
        raise HearthError(f"{problem} {name[:40]!r}; use a number from `hearth config engines`.")
    others = list(engines)
    return others.pop(places[0]), others
