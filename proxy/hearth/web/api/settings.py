"""config.toml, and the settings that are kept encrypted: API keys and the skip list."""

import asyncio
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from hearth.actions import engines
from hearth.actions.settings import update_settings
from hearth.app import Hearth
from hearth.config import Config, EngineSettings, engine_from
from hearth.engines import KINDS, Source
from hearth.engines.engine import names_of
from hearth.errors import HearthError
from hearth.store import skiplist
from hearth.system import doctor
from hearth.web.api.common import WhichSite, not_in_demo
from hearth.web.routing import ServerState

Place = Annotated[int, Meta(ge=0, le=100)]  # in the list of engines


class Changes(Struct):
    changes: dict[str, Any]


class WhichKind(Struct):
    kind: str


class WhichEngine(WhichKind):
    url: str | None = None

    def settings(self) -> EngineSettings:
        return engine_from({"kind": self.kind, "url": self.url})


class NewEngine(WhichEngine):
    place: Place | None = None
    requests_per_second: float | None = None
    requests_per_minute: int | None = None


class EngineMove(WhichEngine, kw_only=True):
    place: Place


class EngineTest(Struct):
    """Names its engine by kind and address, or else by place."""

    kind: str | None = None
    url: str | None = None
    place: int = 0


class EngineKey(WhichKind):
    key: str


def read_settings(hearth: Hearth) -> Config:
    return hearth.profile.config.read()


def change_settings(hearth: Hearth, body: Changes) -> Config:
    return update_settings(hearth.profile.config, body.changes)


def list_engines(hearth: Hearth) -> object:
    """Says whether a key is saved, and never what it is."""
    listed, keyed = hearth.profile.config.read().engines, engines.kinds_with_key(hearth.profile.db)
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
    return {"engines": named, "kinds": kinds, "proposed_spare": engines.proposed_spare(listed)}


def add_engine(hearth: Hearth, new: NewEngine) -> Config:
    fields = asdict(new)
    place = fields.pop("place")
    engines.add_engine(hearth.profile.config, engine_from(fields), place)
    return read_settings(hearth)


def move_engine(hearth: Hearth, move: EngineMove) -> Config:
    engines.move_engine(hearth.profile.config, move.settings(), move.place)
    return read_settings(hearth)


def remove_engine(hearth: Hearth, which: WhichEngine) -> Config:
    engines.remove_engine(hearth.profile.config, which.settings())
    return read_settings(hearth)


async def try_engine(server: ServerState, test: EngineTest) -> doctor.Check:
    """Sends the doctor's query to this engine alone."""
    return await doctor.check_engine(await asyncio.to_thread(_to_test, not_in_demo(server), test))


def _to_test(hearth: Hearth, test: EngineTest) -> Source:
    place, listed = test.place, hearth.sources.listed()
    if test.kind:
        wanted = WhichEngine(test.kind, test.url).settings()
        place = engines.place_of(hearth.profile.config.read().engines, wanted)
    if place not in range(len(listed)):
        raise HearthError("There is no engine at that place in the list.")
    return listed[place]


def put_key(hearth: Hearth, body: EngineKey) -> None:
    engines.save_key(hearth.profile.db, body.kind, body.key)


def remove_key(hearth: Hearth, which: WhichKind) -> None:
    engines.delete_key(hearth.profile.db, which.kind)


def skip_list(hearth: Hearth) -> object:
    return {"sites": skiplist.read(hearth.profile.db)}


def add_skipped(hearth: Hearth, which: WhichSite) -> object:
    skiplist.add(hearth.profile.db, which.site)
    return skip_list(hearth)


def remove_skipped(hearth: Hearth, which: WhichSite) -> object:
    skiplist.remove(hearth.profile.db, which.site)
    return skip_list(hearth)
