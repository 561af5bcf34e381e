"""The engines that a search can go to, as the settings have them now."""

import hashlib
import threading
from collections.abc import Sequence
from typing import Protocol

from hearth.config import EngineSettings
from hearth.engines import Category, Engine, Source
from hearth.engines.engine import EngineName, names_of
from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.profile import Profile
from hearth.store.preferences import Preference

ENGINE_KEYS = Preference("engine keys", dict[str, str], {})

# It needs neither key nor setup, so the results page can always offer it. Unless the user has
# listed it, it is asked only when they pick it.
_ALWAYS_OFFERED = EngineSettings("wikipedia")


class Sources(Protocol):
    def listed(self) -> Sequence[Source]:
        """The engines that the user has chosen, in the order in which they are tried."""

    def all(self) -> Sequence[Source]:
        """The listed engines, followed by those that are only offered."""

    def client(self) -> Client:
        """The HTTP client for everything else that must be fetched."""

    async def close(self) -> None: ...


class OutsideEngines:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._lock = threading.RLock()
        self._clients: dict[str | None, Client] = {}
        self._engines: dict[tuple[EngineSettings, str | None, Client, EngineName], Engine] = {}

    def listed(self) -> list[Engine]:
        wanted = self._profile.config.read().engines
        return self._set_up(wanted)[: len(wanted)]

    def all(self) -> list[Engine]:
        return self._set_up(self._profile.config.read().engines)

    def client(self) -> Client:
        socks = self._profile.config.read().network.socks
        with self._lock:
            return self._clients.setdefault(socks, Client(socks))

    async def close(self) -> None:
        for engine in self._engines.values():
            engine.close()
        for client in self._clients.values():
            await client.close()

    def _set_up(self, wanted: Sequence[EngineSettings]) -> list[Engine]:
        if not any(settings.kind == _ALWAYS_OFFERED.kind for settings in wanted):
            wanted = [*wanted, _ALWAYS_OFFERED]
        keys, client = ENGINE_KEYS.get(self._profile.db), self.client()
        setups = [
            (settings, keys.get(settings.kind), client, called)
            for settings, called in zip(wanted, names_of(wanted), strict=True)
        ]
        with self._lock:
            # An engine is reused while its settings are unchanged, since it holds its rate limit.
            self._engines = {one: self._engines.get(one) or self._engine(*one) for one in setups}
            return list(self._engines.values())

    def _engine(
        self, settings: EngineSettings, key: str | None, client: Client, called: EngineName
    ) -> Engine:
        setup = repr((settings.kind, settings.url, key, client.socks))
        stem, folders = hashlib.sha256(setup.encode()).hexdigest()[:8], self._profile.folders
        return Engine(
            settings,
            key,
            client,
            called=called,
            state_file=lambda part: folders.pause(f"{stem}-{part}"),
        )


def to_try(sources: Sources, name: str | None, category: Category) -> tuple[Source, ...]:
    """The engine that the user picked, or else all of their list that have this category."""
    if name is not None:
        return (pick(sources.all(), name),)
    listed = sources.listed()
    return tuple(source for source in listed if category in source.categories) or (listed[0],)


def categories_of(sources: Sources, name: str | None) -> set[Category]:
    """What the engine that the user picked can search for, or else any of their list."""
    picked = [source for source in sources.all() if name in (source.name, source.operator)]
    return {category for source in picked or sources.listed() for category in source.categories}


def pick(sources: Sequence[Source], name: str | None) -> Source:
    for source in sources:
        if name in (None, source.name, source.operator):
            return source
    known = ", ".join(source.name for source in sources)
    raise HearthError(f"No engine {str(name)[:40]!r} is set up; there is {known}.")
