"""One search, from the request to the outcome."""

import asyncio
from asyncio import to_thread
from typing import NamedTuple

from cachetools import TTLCache

from hearth.engines import Result
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.scoring import Scoring
from hearth.search.calculator import calculate
from hearth.search.hits import Hit, as_given
from hearth.search.outcome import Outcome
from hearth.search.personal import LocalResults, Personaliser
from hearth.search.request import SearchRequest
from hearth.search.retrieval.fetching import Retrieval, RetrievalPlan
from hearth.search.retrieval.stream import ResultStream
from hearth.search.retrieval.tasks import RetrievalTasks
from hearth.search.sources import Sources, to_try
from hearth.store.cache import VersionedCache
from hearth.topics.model import ModelLoader

# Some engines' terms allow results to be held only briefly, and only in memory.
_HELD_SECONDS = 15 * 60
_HELD_SEARCHES = 40

Key = tuple[object, ...]


class SearchState(NamedTuple):
    """The settings and the state of the profile at the start of a search."""

    plan: RetrievalPlan
    epoch: int  # rises whenever something is forgotten
    outgoing: Key  # cache key: everything that decides what is sent
    ordering: Key  # cache key: everything else that decides the order


class Ordered(NamedTuple):
    results: list[Result]  # as the engines gave them
    hits: list[Hit]
    senses: list[str]
    local_results: LocalResults


class Searcher:
    def __init__(
        self, profile: Profile, models: ModelLoader, personaliser: Personaliser, sources: Sources
    ) -> None:
        self._profile, self._personaliser, self._sources = profile, personaliser, sources
        self._models = models
        self._tasks = RetrievalTasks()
        self._retrievals: TTLCache[Key, Retrieval] = TTLCache(_HELD_SEARCHES, _HELD_SECONDS)
        self._outcomes = VersionedCache[TTLCache[Key | str, Outcome]]()

    async def search(self, request: SearchRequest, patience: float | None = None) -> Outcome:
        """With `patience`, rank what has arrived after that many seconds; fetching continues."""
        deadline = patience and asyncio.get_running_loop().time() + patience
        now = await to_thread(self._state, request)
        outcomes, same_search = self._outcomes_at(now.epoch), (request, now.outgoing, now.ordering)
        if known := outcomes.get(same_search):
            return known

        retrieval = await self._retrieval(now)
        stream = retrieval.page(request.page)
        is_first_web_page = request.page == 1 and request.query.category == "web"
        calculation = await to_thread(calculate, request.query.text) if is_first_web_page else None
        ordering = self._impersonal if request.private else self._personal
        ordered = await ordering(request, retrieval, stream, deadline)
        outcome = Outcome(
            request=request,
            hits=ordered.hits,
            blocked=len(ordered.results) - len(ordered.hits),
            senses=ordered.senses,
            local_results=ordered.local_results,
            thumbnails=tuple(result.thumbnail for result in ordered.results if result.thumbnail),
            disclosure=await retrieval.disclosure,
            reports=await retrieval.reports(request.page),
            extras=retrieval.extras(request.page),
            calculation=calculation,
            found_by=retrieval.found_by,
            complete=stream.is_complete and len(stream) == len(ordered.results),
            has_more=retrieval.has_more(request.page),
        )
        outcomes[outcome.id] = outcome
        if ordered.results and outcome.complete and not outcome.lacks_results:
            outcomes[same_search] = outcome
        return outcome

    async def recall(self, outcome_id: str) -> Outcome | None:
        """An outcome just as it was shown, for the Back button."""
        version = await to_thread(self._profile.db.version)
        return self._outcomes_at(version.epoch).get(outcome_id)

    async def allow_retry(self, outcome_id: str) -> None:
        """Let the next such search reach the engines that failed in this outcome. It works once."""
        if (failed := await self.recall(outcome_id)) is None:
            return
        now = await to_thread(self._state, failed.request)
        outcomes = self._outcomes_at(now.epoch)
        for key in [key for key, held in outcomes.items() if held.request == failed.request]:
            outcomes.pop(key, None)
        for report in failed.failures:
            report.source.end_pause(failed.request.query.category)
            if not report.answered:
                self._retrievals.pop(now.outgoing, None)

    async def close(self) -> None:
        await self._tasks.finish()

    async def _personal(
        self,
        request: SearchRequest,
        retrieval: Retrieval,
        stream: ResultStream,
        deadline: float | None,
    ) -> Ordered:
        """Prepare the profile while the engine answers, then score each batch as it arrives."""
        topic = await retrieval.topic
        visibility, scoring, local_results = await to_thread(self._prepare, request, topic)
        results: list[Result] = []
        async for batch in stream.follow(deadline):
            results += batch.results
            await to_thread(scoring.add, batch.results, retrieval.encoder, hinted=batch.hinted)
            if retrieval.awaits_only_hint and len(results) == len(stream):
                # Use the wait: what is encoded and read for the bare results is kept.
                await to_thread(scoring.observations)
        before = retrieval.count_before(request.page)

        def finish() -> Ordered:
            hits = self._personaliser.order(request, scoring, visibility, before)
            return Ordered(results, hits, scoring.senses(), local_results)

        return await to_thread(finish)

    async def _impersonal(
        self,
        request: SearchRequest,
        retrieval: Retrieval,
        stream: ResultStream,
        deadline: float | None,
    ) -> Ordered:
        results = [result async for batch in stream.follow(deadline) for result in batch.results]
        hits = as_given(results, retrieval.count_before(request.page))
        return Ordered(results, hits, [], LocalResults())

    def _prepare(
        self, request: SearchRequest, topic: str | None
    ) -> tuple[Visibility, Scoring, LocalResults]:
        visibility = Visibility(self._profile.policy(), self._models).beside_topic(topic)
        scoring = self._personaliser.begin(request, visibility)
        return (
            visibility,
            scoring,
            self._personaliser.local_results(request.query.text, scoring.context),
        )

    def _state(self, request: SearchRequest) -> SearchState:
        profile, config, query = self._profile, self._profile.config.read(), request.query
        sources = to_try(self._sources, request.engine, query.category)
        at_once, model = config.search.engines_at_once, self._models.current()
        plan = RetrievalPlan(query, sources, at_once, request.private, model)
        version, marks = profile.db.version(), frozenset(profile.policy().marks.items())
        # Not the version: reading a sealed page raises it, and must not cause another request.
        outgoing = plan, config.privacy, marks
        return SearchState(plan, version.epoch, outgoing, (version, config.ranking))

    def _outcomes_at(self, epoch: int) -> TTLCache[Key | str, Outcome]:
        """Outcomes quote the history, so they all go when anything is forgotten."""
        return self._outcomes.get(epoch, lambda: TTLCache(2 * _HELD_SEARCHES, _HELD_SECONDS))

    async def _retrieval(self, now: SearchState) -> Retrieval:
        """The cached retrieval, or a new one.

        It is dropped only if the query itself is forgotten. Otherwise forgetting a sealed page
        would cause another request.
        """
        held = self._retrievals.get(now.outgoing)
        is_stale = held and (not held.is_worth_keeping or await to_thread(held.log.is_forgotten))
        current = self._retrievals.get(now.outgoing)  # another search may have renewed it meanwhile
        if current is None or (is_stale and current is held):
            current = Retrieval(now.plan, self._profile, self._tasks)
            self._retrievals[now.outgoing] = current
        return current
