"""config.toml, and the settings that are kept encrypted: API keys and the skip list."""

import asyncio
from typing import Any

from msgspec import Struct

from hearth.actions.engines import add_engine, delete_key, kinds_with_key, save_key
from hearth.app import Hearth
from hearth.config import Config
from hearth.engines import KINDS
from hearth.errors import HearthError
from hearth.store import skiplist
from hearth.system import doctor
from hearth.web.api.common import WhichSite, not_in_demo
from hearth.web.routing import ServerState


class Changes(Struct):
    changes: dict[str, Any]


class WhichKind(Struct):
    kind: str


class NewEngine(WhichKind):
    url: str | None = None


class WhichEngine(Struct):
    place: int  # in the settings' list, from 0


class EngineKey(WhichKind):
    key: str


def read_settings(hearth: Hearth) -> Config:
    return hearth.profile.config.read()


def change_settings(hearth: Hearth, body: Changes) -> Config:
    return hearth.profile.config.update(body.changes)


def engine_kinds(hearth: Hearth) -> object:
    """Says whether a key is saved, and never what it is."""
    keyed = kinds_with_key(hearth.profile.db)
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
    return {"kinds": kinds}


def add(hearth: Hearth, new: NewEngine) -> Config:
    add_engine(hearth.profile.config, new.kind, new.url)
    return read_settings(hearth)


async def try_engine(site: ServerState, which: WhichEngine) -> doctor.Check:
    """Sends the doctor's query to this engine alone."""
    hearth = not_in_demo(site)
    engines = await asyncio.to_thread(doctor.configured_engines, hearth.profile, hearth.sources)
    if which.place not in range(len(engines)):
        raise HearthError("There is no engine at that place in the list.")
    return await doctor.check_engine(engines[which.place])


def put_key(hearth: Hearth, body: EngineKey) -> None:
    save_key(hearth.profile.db, body.kind, body.key)


def remove_key(hearth: Hearth, which: WhichKind) -> None:
    delete_key(hearth.profile.db, which.kind)


def skip_list(hearth: Hearth) -> object:
    return {"sites": skiplist.read(hearth.profile.db)}


def add_skipped(hearth: Hearth, which: WhichSite) -> object:
    skiplist.add(hearth.profile.db, which.site)
    return skip_list(hearth)


def remove_skipped(hearth: Hearth, which: WhichSite) -> object:
    skiplist.remove(hearth.profile.db, which.site)
    return skip_list(hearth)
