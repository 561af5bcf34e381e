"""Builds Hearth's components and wires them together, for the web app and the command line."""

import asyncio
import time
from contextlib import suppress

from hearth.background import Background, Chore
from hearth.errors import HearthError
from hearth.history.finder import PageFinder
from hearth.importers.following import follow_browsers
from hearth.learning.forgetting import expire
from hearth.learning.learner import Learner
from hearth.learning.result_sites import ResultSites
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.ranker import Ranker
from hearth.recommend.advisor import Advisor
from hearth.recommend.circles.following import refresh_circles
from hearth.rules.subscriptions import refresh_subscriptions
from hearth.search.outcome import Outcome
from hearth.search.personal import Personaliser
from hearth.search.searcher import Searcher
from hearth.search.sources import OutsideEngines, Sources
from hearth.search.thumbnails import Thumbnails
from hearth.topics.model import ModelLoader


class Hearth:
    def __init__(self, profile: Profile, sources: Sources | None = None) -> None:
        self.profile = profile
        self.models = models = ModelLoader(profile.config)
        self.sources = sources or OutsideEngines(profile)
        self.ranker = Ranker(profile, models)
        self.learner = Learner(profile, models, self.ranker)
        self.finder = PageFinder(profile, models, self.ranker.cosines)
        self.advisor = Advisor(profile, models)
        self.personaliser = Personaliser(profile, models, self.ranker, self.advisor)
        self.searcher = Searcher(profile, models, self.personaliser, self.sources)
        self.result_sites = ResultSites(profile)
        self.thumbnails = Thumbnails()
        self.background = Background(self._warm_up, self.learner.step, self._chores())

    def visibility(self, *, asked: bool = False) -> Visibility:
        """What may be shown now. `asked` says that the user asked to see sealed subjects."""
        return Visibility(self.profile.policy(), self.models, shows_sealed=asked)

    def note_shown(self, outcome: Outcome) -> None:
        """Hold these results' sites for Discover. They are saved only if the search is recorded."""
        request = outcome.request
        if request.page == 1 and request.query.category != "images" and not request.private:
            sites = [(hit.site, hit.heat) for hit in outcome.hits]
            self.result_sites.note(request.query.text, sites)

    def _warm_up(self) -> None:
        self.models.fetch()
        self.ranker.refresh()

    def _chores(self) -> list[Chore]:
        return [
            Chore(self.retry_model, every_seconds=300, due=time.monotonic() + 20),
            Chore(self.follow_language_setting, every_seconds=1),
            Chore(self.learner.catch_up, every_seconds=86_400),
            Chore(lambda: expire(self.profile), every_seconds=3600),
            Chore(lambda: follow_browsers(self.profile), every_seconds=60),
            Chore(self.personaliser.rules.prepare, every_seconds=1),
            Chore(self.ranker.maintain, every_seconds=1),
            Chore(self.advisor.maintain, every_seconds=1),
            Chore(self.personaliser.adaptation.multipliers, every_seconds=1),
            Chore(self.result_sites.save, every_seconds=1),
        ]

    def retry_model(self) -> None:
        """Try the download again, since at login Hearth may start before the network does."""
        if (self.models.current() is None or self.models.is_outdated()) and self.models.fetch():
            self.learner.catch_up()

    def follow_language_setting(self) -> None:
        """Load the model when the language setting changes. Failures are left to `retry_model`."""
        if self.models.is_outdated() and not self.models.languages_problem:
            self.retry_model()

    async def keep_feeds_fresh(self) -> None:
        """Fetch the block lists and circles that the user follows, each when it is due."""
        while True:
            with suppress(HearthError):  # a full disk or a broken setting; the next round retries
                await refresh_subscriptions(self.profile.db, self.sources.client())
                await refresh_circles(self.profile.db, self.sources.client())
            await asyncio.sleep(3600)

    async def __aenter__(self) -> "Hearth":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.searcher.close()
        await self.sources.close()
        if await asyncio.to_thread(self.background.stop):
            self.profile.close()
