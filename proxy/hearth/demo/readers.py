"""Three sample readers with throwaway profiles, on a sample web and the real pipeline."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from hearth.app import Hearth
from hearth.config import Config
from hearth.config_file import ConfigFile
from hearth.demo.engine import EmbeddedEngine
from hearth.demo.samples import Cast, SampleReader, sample_cast, sample_web
from hearth.engines import Source
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.learning.intake import record
from hearth.net.client import Client
from hearth.profile import Profile
from hearth.recommend import images
from hearth.recommend.circles import following, sharing
from hearth.store import opinions
from hearth.store.opinions import Opinion
from hearth.text.urls import site_of
from hearth.topics.model import LanguageModel, ModelLoader
from hearth.visit import Visit, moment

# Each sample person has about ten interests, so this threshold lets a few be disclosed.
_THRESHOLD = 0.3
_PAGES_A_SITTING = 5
_BETWEEN_SITTINGS, _BETWEEN_PAGES = 4 * 86_400, 180  # seconds


@dataclass(frozen=True)
class Demo:
    cast: Cast
    hearths: dict[str, Hearth]  # by reader


class SampleSources:
    def __init__(self, model: LanguageModel | None) -> None:
        self._engine = EmbeddedEngine(sample_web(), model)

    def listed(self) -> Sequence[Source]:
        return [self._engine]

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
            hearth = await asyncio.to_thread(_create_hearth, reader, home / reader.id, config)
            hearths[reader.id] = await stack.enter_async_context(hearth)
        await asyncio.to_thread(_exchange_circles, cast, hearths)
        yield Demo(cast, hearths)


def _create_hearth(reader: SampleReader, home: Path, config: Config) -> Hearth:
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
    record(profile, _visits(reader, now))
    for rated in reader.ratings:
        opinions.write(profile.db, Opinion("", rated.site, None, rated.rating, rated.note, now))
    pictures = {result.image: result for result in sample_web()}
    for query, image in reader.liked_images.items():
        images.judge(profile.db, pictures[image], query, verdict=1)
    hearth = Hearth(profile, SampleSources(ModelLoader(profile.config).fetch()))
    hearth.learner.drain()
    hearth.advisor.maintain()
    return hearth


def _visits(reader: SampleReader, now: float) -> Iterator[Visit]:
    """The history in sittings. A page that no search led to is reached from the one before it."""
    for number, visit in enumerate(reader.history):
        sitting, place = divmod(number, _PAGES_A_SITTING)
        linked = reader.links.get(site_of(visit.url), [])
        yield msgspec.structs.replace(
            visit,
            visited_at=moment(now - (sitting + 1) * _BETWEEN_SITTINGS + place * _BETWEEN_PAGES),
            referrer=reader.history[number - 1].url if place and not visit.query else None,
            links=tuple(f"https://{site}/" for site in linked[: 1 + number % 3]),
        )


def _exchange_circles(cast: Cast, hearths: dict[str, Hearth]) -> None:
    """Each reader signs a circle of all their ratings, and follows the others'."""
    files = {}
    for reader in cast.readers:
        hearth, rated = hearths[reader.id], [rated.site for rated in reader.ratings]
        circle = sharing.compose(hearth.profile.db, hearth.visibility(), reader.name, rated)
        files[reader.id] = sharing.publish(hearth.profile.db, hearth.visibility(), circle)
    for reader in cast.readers:
        for other, trust in reader.follows.items():
            following.follow(hearths[reader.id].profile.db, files[other], trust)
