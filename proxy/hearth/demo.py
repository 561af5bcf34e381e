"""Three sample readers with throwaway profiles, on a sample web and the real pipeline."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from hearth.app import Hearth
from hearth.config import Config, ConfigFile
from hearth.embedded import EmbeddedEngine
from hearth.embedded.samples import Cast, SampleReader, sample_cast, sample_web
from hearth.engines import Source
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.learning.intake import record
from hearth.net.client import Client
from hearth.profile import Profile
from hearth.store import opinions
from hearth.store.opinions import Opinion
from hearth.visit import moment

# The readers have about ten interests each, so this lets a few be told.
_THRESHOLD = 0.3


@dataclass(frozen=True)
class Demo:
    cast: Cast
    hearths: dict[str, Hearth]  # by reader


class SampleSources:
    def __init__(self, profile: Profile) -> None:
        self._engine = EmbeddedEngine(sample_web(), profile.reader)

    def all(self) -> Sequence[Source]:
        return [self._engine]

    def client(self) -> Client:
        raise HearthError("The demo contacts nobody.")

    async def close(self) -> None:
        pass


@asynccontextmanager
async def open_demo(config: Config) -> AsyncIterator[Demo]:
    """Of the user's `config`, only the model and the proxy to fetch it through are taken."""
    cast, hearths = sample_cast(), {}
    async with AsyncExitStack() as stack:
        home = Path(stack.enter_context(TemporaryDirectory(prefix="hearth-demo-")))
        for reader in cast.readers:
            hearth = await asyncio.to_thread(_settle_in, reader, home / reader.id, config)
            hearths[reader.id] = await stack.enter_async_context(hearth)
        yield Demo(cast, hearths)


def _settle_in(reader: SampleReader, home: Path, config: Config) -> Hearth:
    folders = Folders.under(home)
    profile = Profile.open(folders, passphrase=secrets.token_hex())
    ConfigFile(folders.config).update(
        {
            "privacy.threshold": _THRESHOLD,
            "ranking.model": config.ranking.model,
            "network.socks": config.network.socks,
        }
    )
    now = time.time()
    record(
        profile,
        (  # five pages a sitting, and a sitting every other day
            msgspec.structs.replace(visit, visited_at=moment(now - n // 5 * 172_800 - n % 5 * 180))
            for n, visit in enumerate(reader.history)
        ),
    )
    for rated in reader.ratings:
        opinions.write(profile.db, Opinion("", rated.site, None, rated.rating, rated.note, now))
    hearth = Hearth(profile, SampleSources(profile))
    hearth.learner.drain()
    return hearth
