"""One search, top to bottom."""

import asyncio
from collections.abc import Hashable
from typing import NamedTuple

from cachetools import TTLCache

from hearth.engines import Result, Source
from hearth.profile import Profile
from hearth.ranking import Ranker, Scoring, encode_results
from hearth.ranking.rules import Rules
from hearth.search import local
from hearth.search.hits import Hit, arranged, as_given
from hearth.search.outcome import Outcome, Sidelines
from hearth.search.request import SearchRequest
from hearth.search.retrieval import Retrieval
from hearth.search.sources import Sources, pick
from hearth.store import Version

# Some engines' terms allow results to be held only briefly, and only in memory.
_HELD_SECONDS = 15 * 60
_HELD_SEARCHES = 40
_OWN_PAGES = 3
_TOP_SITES = 6


class Situation(NamedTuple):
    source: Source
    version: Version
    outgoing: Hashable  # all that decides what is sent
    ranking: Hashable


class Searcher:
    def __init__(self, profile: Profile, ranker: Ranker, sources: Sources) -> None:
        self._profile, self._ranker, self._sources = profile, ranker, sources
        self._rules = Rules(profile.db)
        self._epoch = -1
        self._retrievals = TTLCache[Hashable, Retrieval](_HELD_SEARCHES, _HELD_SECONDS)
        self._outcomes = TTLCache[Hashable, Outcome](2 * _HELD_SEARCHES, _HELD_SECONDS)
        self._unfinished: set[asyncio.Task[None]] = set()

    async def search(self, request: SearchRequest, patience: float | None = None) -> Outcome:
        """With `patience`, rank what has come after so many seconds instead of all fifty."""
        deadline = patience and asyncio.get_running_loop().time() + patience
        now = await self._situation(request)
        retrieval = self._retrieval(request, now)
        same_search = retrieval, request, now.version, now.ranking
        if same_search in self._outcomes:
            return self._outcomes[same_search]

        # All that needs only the query is done while the engine is answering.
        fifty = retrieval.fifty(request.page)
        self._keep_running(retrieval.work)
        scoring, sidelines = await asyncio.to_thread(self._prepare, request, await retrieval.topic)
        results: list[Result] = []
        async for batch in fifty.follow(deadline):
            results += batch.results
            if scoring:
                await asyncio.to_thread(
                    scoring.add, batch.results, batch.vectors, hinted=batch.hinted
                )
        complete = fifty.complete.is_set()

        before = sum(map(len, retrieval.fifties[: request.page - 1]))
        hits, senses = await asyncio.to_thread(self._order, scoring, results, before)
        outcome = Outcome(
            request=request,
            source=now.source,
            hits=hits,
            blocked=len(results) - len(hits),
            senses=senses,
            sidelines=sidelines,
            disclosure=await retrieval.disclosure,
            failure=fifty.failure,
            complete=complete,
            has_more=retrieval.has_more(request.page),
        )
        self._outcomes[outcome.id] = outcome
        if complete:
            self._outcomes[same_search] = outcome
        return outcome

    async def recall(self, outcome_id: str) -> Outcome | None:
        """An outcome just as it was shown, for the Back button."""
        self._drop_forgotten(await asyncio.to_thread(self._profile.db.version))
        return self._outcomes.get(outcome_id)

    def rerank(self, text: str, results: list[Result]) -> list[Hit]:
        """Order results that the user got elsewhere. Nothing is sent or recorded."""
        profile = self._profile
        sealed = local.is_sealed_query(profile, text)
        scoring = self._ranker.begin(text, policy=profile.policy(), query_is_sealed=sealed)
        reader = profile.reader
        scoring.add(results, encode_results(reader.encoder, results) if reader else None)
        return arranged(scoring.finish(), self._rules, profile.db)

    async def close(self) -> None:
        await asyncio.gather(*self._unfinished, return_exceptions=True)

    async def _situation(self, request: SearchRequest) -> Situation:
        def read() -> Situation:
            profile, config = self._profile, self._profile.config.read()
            source = pick(self._sources.all(), request.engine)
            marks = frozenset(profile.policy().marks.items())
            outgoing = source, request.query, request.private, config.privacy, marks
            return Situation(source, profile.db.version(), outgoing, config.ranking)

        now = await asyncio.to_thread(read)
        self._drop_forgotten(now.version)
        return now

    def _drop_forgotten(self, version: Version) -> None:
        if version.epoch != self._epoch:
            self._epoch = version.epoch
            self._retrievals.clear()
            self._outcomes.clear()

    def _retrieval(self, request: SearchRequest, now: Situation) -> Retrieval:
        held = self._retrievals.get(now.outgoing)
        if held is None or held.found_nothing:
            held = Retrieval(self._profile, now.source, request.query, private=request.private)
            self._retrievals[now.outgoing] = held
        return held

    def _keep_running(self, task: asyncio.Task[None]) -> None:
        self._unfinished.add(task)
        task.add_done_callback(self._unfinished.discard)

    def _prepare(
        self, request: SearchRequest, topic: str | None
    ) -> tuple[Scoring | None, Sidelines]:
        if request.private:
            return None, Sidelines()
        profile, text = self._profile, request.query.text
        policy = profile.policy()
        sealed = policy.is_sealed(topic)
        scoring = self._ranker.begin(
            text, policy=policy, query_is_sealed=sealed, only=request.only, without=request.without
        )
        return scoring, Sidelines(
            history=local.own_pages(profile, text, with_sealed=sealed, limit=_OWN_PAGES),
            sites=local.top_sites(profile, self._ranker, text, with_sealed=sealed)[:_TOP_SITES],
            lenses=local.main_interests(profile),
        )

    def _order(
        self, scoring: Scoring | None, results: list[Result], before: int
    ) -> tuple[list[Hit], list[str]]:
        if scoring is None:
            return as_given(results, before), []
        return arranged(scoring.finish(), self._rules, self._profile.db, before), scoring.senses()
