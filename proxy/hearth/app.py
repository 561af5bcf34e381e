"""The parts, put together. The web app and the command line both work through this."""

import asyncio

from hearth.learning.background import Background, Chore
from hearth.learning.learner import Learner
from hearth.profile import Profile
from hearth.ranking import Ranker
from hearth.search.searcher import Searcher
from hearth.search.sources import OutsideEngines, Sources


class Hearth:
    def __init__(self, profile: Profile, sources: Sources | None = None) -> None:
        self.profile = profile
        self.sources = sources or OutsideEngines(profile)
        self.ranker = Ranker(profile)
        self.learner = Learner(profile, self.ranker)
        self.searcher = Searcher(profile, self.ranker, self.sources)
        self.background = Background(self.ranker.refresh, self.learner.step, self._chores())

    def _chores(self) -> list[Chore]:
        return [
            Chore(self.learner.catch_up, every_seconds=86_400),
            Chore(self.ranker.maintain, every_seconds=1),
        ]

    async def __aenter__(self) -> "Hearth":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.searcher.close()
        await self.sources.close()
        if await asyncio.to_thread(self.background.stop):
            self.profile.close()
