"""config.toml, and the settings that are kept encrypted: API keys and the skip list."""

import asyncio
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from hearth.actions import settings as actions
from hearth.app import Hearth
from hearth.config import Config, engine_from
from hearth.engines import KINDS, Source
from hearth.engines.engine import names_of
from hearth.errors import HearthError
from hearth.profile import Profile
from hearth.store import Database, skiplist
from hearth.system import doctor

Place = Annotated[int, Meta(ge=0, le=100)]  # in the list of engines


class NewEngine(Struct):
    kind: str
    url: str | None = None
    requests_per_second: float | None = None
    requests_per_minute: int | None = None


def read_settings(profile: Profile) -> Config:
    return profile.config.read()


def change_settings(profile: Profile, *, changes: dict[str, Any]) -> Config:
    return actions.update_settings(profile.config, changes)


def list_engines(profile: Profile) -> object:
    """Says whether a key is saved, and never what it is."""
    listed, keyed = profile.config.read().engines, actions.kinds_with_key(profile.db)
    kinds = [
        {
            "kind": kind.name,
            "label": kind.label,
            "note": kind.note,
            "key_url": kind.key_url,
            "needs_key": kind.needs_key,
            "has_key": kind.name in keyed,
        }
        for kind in KINDS.values()
    ]
    named = [
        called._asdict() | {"settings": settings}
        for settings, called in zip(listed, names_of(listed), strict=True)
    ]
    return {"engines": named, "kinds": kinds, "proposed_spare": actions.proposed_spare(listed)}


def add_engine(profile: Profile, new: NewEngine, *, place: Place | None = None) -> Config:
    return actions.add_engine(profile.config, engine_from(**asdict(new)), place)


def move_engine(profile: Profile, *, kind: str, url: str | None = None, place: Place) -> Config:
    return actions.move_engine(profile.config, engine_from(kind=kind, url=url), place)


def remove_engine(profile: Profile, *, kind: str, url: str | None = None) -> Config:
    return actions.remove_engine(profile.config, engine_from(kind=kind, url=url))


async def try_engine(
    hearth: Hearth, *, kind: str | None = None, url: str | None = None, place: int = 0
) -> doctor.Check:
    """Sends the doctor's query to one engine, named by kind and address or else by place."""
    return await doctor.check_engine(await asyncio.to_thread(_source, hearth, kind, url, place))


def _source(hearth: Hearth, kind: str | None, url: str | None, place: int) -> Source:
    listed = hearth.sources.listed()
    if kind:
        wanted = engine_from(kind=kind, url=url)
        place = actions.place_of(hearth.profile.config.read().engines, wanted)
    if place not in range(len(listed)):
        raise HearthError("There is no engine at that place in the list.")
    return listed[place]


def put_key(db: Database, *, kind: str, key: str) -> None:
    actions.save_key(db, kind, key)


def remove_key(db: Database, *, kind: str) -> None:
    actions.delete_key(db, kind)


def skip_list(db: Database) -> object:
    return {"sites": skiplist.read(db)}


def add_skipped(db: Database, *, site: str) -> object:
    skiplist.add(db, site)
    return skip_list(db)


def remove_skipped(db: Database, *, site: str) -> object:
    skiplist.remove(db, site)
    return skip_list(db)
