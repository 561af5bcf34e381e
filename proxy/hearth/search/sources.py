"""The engines that a search can go to, as the settings have them now."""

import hashlib
import threading
from collections.abc import Sequence
from typing import Protocol

from hearth.config import EngineSettings
from hearth.engines import Engine, Source
from hearth.engines.cooldown import CoolDown
from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.profile import Profile
from hearth.store.preferences import Preference

ENGINE_KEYS = Preference("engine keys", dict[str, str], {})

# Needs neither key nor setup, so there is always somewhere else to go when an engine fails.
_SPARE = EngineSettings("wikipedia")


class Sources(Protocol):
    def all(self) -> Sequence[Source]:
        """The default comes first."""

    def client(self) -> Client:
        """The way out for all else that must be fetched."""

    async def close(self) -> None: ...


class OutsideEngines:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._lock = threading.RLock()
        self._clients: dict[str | None, Client] = {}
        self._engines: dict[tuple[EngineSettings, str | None, Client], Engine] = {}

    def all(self) -> list[Engine]:
        wanted = list(self._profile.config.read().engines)
        if not any(settings.kind == _SPARE.kind for settings in wanted):
            wanted.append(_SPARE)
        keys = ENGINE_KEYS.get(self._profile.db)
        with self._lock:
            setups = [(settings, keys.get(settings.kind), self.client()) for settings in wanted]
            # An engine is kept while its setup stands, since it remembers being turned away.
            self._engines = {
                setup: self._engines.get(setup) or self._engine(*setup) for setup in setups
            }
            return list(self._engines.values())

    def client(self) -> Client:
        socks = self._profile.config.read().network.socks
        with self._lock:
            return self._clients.setdefault(socks, Client(socks))

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()

    def _engine(self, settings: EngineSettings, key: str | None, client: Client) -> Engine:
        setup = repr((settings, key, self._profile.config.read().network.socks))
        file = self._profile.folders.pause(hashlib.sha256(setup.encode()).hexdigest()[:8])
        return Engine(settings, key, client, CoolDown(file))


def pick(sources: Sequence[Source], name: str | None) -> Source:
    for source in sources:
        if name in (None, source.name, source.operator):
            return source
    known = ", ".join(source.name for source in sources)
    raise HearthError(f"No engine {str(name)[:40]!r} is set up; there is {known}.")
