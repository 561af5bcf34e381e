"""One search, top to bottom."""

import asyncio
from asyncio import to_thread
from collections.abc import AsyncIterator
from typing import NamedTuple

from cachetools import TTLCache

from hearth.engines import Result, Source
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.search.hits import Hit, as_given
from hearth.search.outcome import Outcome
from hearth.search.personal import LocalResults, Personaliser
from hearth.search.request import SearchRequest
from hearth.search.retrieval.fetching import Retrieval, has_failed
from hearth.search.retrieval.stream import Batch
from hearth.search.sources import Sources, pick
from hearth.store import Version
from hearth.topics.model import LanguageModel, ModelLoader

# Some engines' terms allow results to be held only briefly, and only in memory.
_HELD_SECONDS = 15 * 60
_HELD_SEARCHES = 40

Key = tuple[object, ...]


class Situation(NamedTuple):
    source: Source
    model: LanguageModel | None
    version: Version
    outgoing: Key  # all that decides what is sent
    ordering: Key  # all else that decides the order


class Answer(NamedTuple):
    results: list[Result]  # as the engine gave them
    hits: list[Hit]
    senses: list[str]
    local_results: LocalResults


class Searcher:
    def __init__(
        self, profile: Profile, models: ModelLoader, personaliser: Personaliser, sources: Sources
    ) -> None:
        self._profile, self._personaliser, self._sources = profile, personaliser, sources
        self._models = models
        self._epoch = -1
        self._retrievals: TTLCache[Key, Retrieval] = TTLCache(_HELD_SEARCHES, _HELD_SECONDS)
        self._outcomes: TTLCache[Key | str, Outcome] = TTLCache(2 * _HELD_SEARCHES, _HELD_SECONDS)
        self._unfinished: set[asyncio.Task[None]] = set()

    async def search(self, request: SearchRequest, patience: float | None = None) -> Outcome:
        """With `patience`, rank what has come after so many seconds instead of all fifty."""
        deadline = patience and asyncio.get_running_loop().time() + patience
        now = await to_thread(self._situation, request)
        await self._drop_forgotten(now.version)
        retrieval = self._retrieval(request, now)
        same_search = retrieval, request, now.ordering
        if known := self._outcomes.get(same_search):
            return known

        fifty = retrieval.fifty(request.page)
        self._see_through(retrieval.work)
        answering = self._impersonal if request.private else self._personal
        answer = await answering(request, retrieval, fifty.follow(deadline))
        outcome = Outcome(
            request=request,
            source=now.source,
            hits=answer.hits,
            blocked=len(answer.results) - len(answer.hits),
            senses=answer.senses,
            local_results=answer.local_results,
            thumbnails=tuple(result.thumbnail for result in answer.results if result.thumbnail),
            disclosure=await retrieval.disclosure,
            sent=await retrieval.sent(),
            failure=fifty.failure,
            complete=fifty.is_complete and len(fifty) == len(answer.results),
            has_more=retrieval.has_more(request.page),
        )
        self._outcomes[outcome.id] = outcome
        if outcome.complete and not outcome.failure:
            self._outcomes[same_search] = outcome
        return outcome

    async def recall(self, outcome_id: str) -> Outcome | None:
        """An outcome just as it was shown, for the Back button."""
        await self._drop_forgotten(await to_thread(self._profile.db.version))
        return self._outcomes.get(outcome_id)

    async def close(self) -> None:
        await asyncio.gather(*self._unfinished, return_exceptions=True)

    async def _personal(
        self, request: SearchRequest, retrieval: Retrieval, batches: AsyncIterator[Batch]
    ) -> Answer:
        """What needs only the query is done while the engine answers; each page as it arrives."""
        policy = await to_thread(self._profile.policy)
        visibility = Visibility(policy, self._models).beside_topic(await retrieval.topic)
        scoring = await to_thread(self._personaliser.begin, request, visibility)
        local_results = await to_thread(
            self._personaliser.local_results, request.query.text, visibility
        )
        results: list[Result] = []
        async for batch in batches:
            results += batch.results
            await to_thread(scoring.add, batch.results, batch.vectors, hinted=batch.hinted)
        before = retrieval.count_before(request.page)
        hits = await to_thread(self._personaliser.order, request, scoring, visibility, before)
        return Answer(results, hits, await to_thread(scoring.senses), local_results)

    async def _impersonal(
        self, request: SearchRequest, retrieval: Retrieval, batches: AsyncIterator[Batch]
    ) -> Answer:
        results = [result async for batch in batches for result in batch.results]
        hits = as_given(results, retrieval.count_before(request.page))
        return Answer(results, hits, [], LocalResults())

    def _situation(self, request: SearchRequest) -> Situation:
        profile, config = self._profile, self._profile.config.read()
        source, version = pick(self._sources.all(), request.engine), profile.db.version()
        marks = frozenset(profile.policy().marks.items())
        model = self._models.current()
        # Not the revision: reading a sealed page raises it, and must not cause another request.
        outgoing = source, model, request.query, request.private, config.privacy, marks
        return Situation(source, model, version, outgoing, (version, config.ranking))

    def _retrieval(self, request: SearchRequest, now: Situation) -> Retrieval:
        held = self._retrievals.get(now.outgoing)
        if held is None or not held.is_worth_keeping:
            held = Retrieval(
                self._profile, now.model, now.source, request.query, private=request.private
            )
            self._retrievals[now.outgoing] = held
        return held

    def _see_through(self, work: asyncio.Task[None]) -> None:
        self._unfinished.add(work)
        work.add_done_callback(self._unfinished.discard)
        work.add_done_callback(has_failed)

    async def _drop_forgotten(self, version: Version) -> None:
        """What the engine said stays, or forgetting a sealed page would cause another request."""
        if version.epoch > self._epoch:
            self._outcomes.clear()
            for key, held in list(self._retrievals.items()):
                if await to_thread(held.trace.is_forgotten):
                    self._retrievals.pop(key, None)
            self._epoch = version.epoch
