"""Fetching the results for one query: the first page, deeper pages and the hinted request.

A clear search ends with the first page. For any other, the deeper pages and the hint are fetched
side by side. The work runs on by itself, so the results page need not wait for the last reply, and
it is kept for a few minutes, so ranking again sends nothing.
"""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import msgspec

from hearth.engines import EngineError, Extras, Priority, Query, Result, Source, paging
from hearth.engines.source import ProfileSource
from hearth.privacy.clarity import is_clear
from hearth.privacy.gate import Disclosure, Gate
from hearth.privacy.ledger import open_gate
from hearth.profile import Profile
from hearth.ranking.result_encoder import ResultEncoder, encoder_for
from hearth.search.request import MAX_PAGE
from hearth.search.retrieval.failover import EngineGroup, Exchange
from hearth.search.retrieval.request_log import RequestLog
from hearth.search.retrieval.stream import Batch, ResultStream
from hearth.search.retrieval.tasks import RetrievalTasks, has_failed
from hearth.topics.model import LanguageModel

RESULTS_PER_PAGE = 50
_HINTED_RESULTS = 20


class RetrievalPlan(NamedTuple):
    """The query, and the engines that it may go to."""

    query: Query
    sources: Sequence[Source]  # in the order in which they are tried
    at_once: int
    private: bool
    model: LanguageModel | None


class EngineReport(NamedTuple):
    source: Source
    sent: Sequence[str]  # word for word; empty if no request reached the engine
    answered: bool
    failure: EngineError | None  # with `answered`, some of its results are missing


class Retrieval:
    def __init__(self, plan: RetrievalPlan, profile: Profile, tasks: RetrievalTasks) -> None:
        self._plan, self._profile, self._tasks = plan, profile, tasks
        self.log = RequestLog(profile, plan.query.text)
        exchanges = [self._exchange(source, plan.query) for source in plan.sources]
        self._engines = EngineGroup(exchanges, plan.at_once)
        self._hint: Exchange | None = None
        self._is_clear = False
        self.encoder: ResultEncoder | None = None  # set with the first results, if they need one
        self.awaits_only_hint = False
        self._pages = [ResultStream()]
        deadline = _deadline()
        self._first_batch = tasks.start(self._fetch_first_batch(deadline))
        self.topic = tasks.start(asyncio.to_thread(self._topic_of_query))
        self.disclosure = tasks.start(self._pass_gate())
        self._work = tasks.start(self._fill_first_page(deadline))

    @property
    def is_worth_keeping(self) -> bool:
        """A search that came to nothing should reach the engines again when it is repeated."""
        ended = (task for task in (self._work, self.topic, self.disclosure) if task.done())
        first = self._pages[0]
        return not ((first.is_complete and not first.batches) or any(map(has_failed, ended)))

    @property
    def found_by(self) -> dict[str, tuple[str, ...]]:
        return dict(self._engines.fusion.found_by)

    def page(self, number: int) -> ResultStream:
        """The stream for a results page. Fetching starts if it is new, or was cut short."""
        last = self._pages[-1]
        if number == len(self._pages) and last.is_complete and self._was_cut_short():
            last.reopen()
            self._work = self._tasks.start(self._fill_again(last))
        while len(self._pages) < number:
            earlier, stream = self._pages[-1], ResultStream()
            self._pages.append(stream)
            self._work = self._tasks.start(self._fill_later_page(earlier, stream))
        return self._pages[number - 1]

    def count_before(self, page: int) -> int:
        return sum(map(len, self._pages[: page - 1]))

    def has_more(self, page: int) -> bool:
        return page < MAX_PAGE and (page < len(self._pages) or not self._engines.exhausted)

    def extras(self, page: int) -> Extras:
        """For the first results page: each sort of extra, from the first engine that sent any."""
        engines = self._engines.answering if page == 1 else []
        sent = [msgspec.structs.astuple(exchange.paging.extras) for exchange in engines]
        return Extras(*(next(filter(None, sort), ()) for sort in zip(*sent, strict=True)))

    async def reports(self, page: int) -> list[EngineReport]:
        """A report on each engine that was asked. A hint counts as sent once it passed the gate."""
        hint, engines, reports = (await self.disclosure).hint, self._engines, []
        hint_failure = self._hint.failure if self._hint else None
        for exchange in engines.asked or [engines.main]:
            queries = [self._plan.query] if exchange.was_sent else []
            answered, failure = exchange in engines.answering, exchange.failure
            if exchange is engines.main:
                failure = failure or (hint_failure if page == 1 else None)
                if hint and not (self._hint and hint_failure and not self._hint.was_sent):
                    queries.append(self._with_hint(hint))
            if answered and page < len(self._pages):  # a later page has taken over what was missing
                failure = None
            sent = [exchange.source.on_the_wire(query) for query in queries]
            reports.append(EngineReport(exchange.source, sent, answered, failure))
        return reports

    async def _fetch_first_batch(self, deadline: float) -> Batch:
        plan, results = self._plan, await self._engines.first_page(deadline)
        self._is_clear = plan.query.category != "images" and is_clear(plan.query.text, results)
        # A clear search's results are not encoded, since similarity should not reorder them.
        if not (plan.private or self._is_clear):
            self.encoder = encoder_for(plan.model, results)
        return Batch(results)

    async def _fill_first_page(self, deadline: float) -> None:
        stream = self._pages[0]
        try:
            stream.add(await self._first_batch)
            if not self._is_clear:
                await self._fetch_deeper_and_hinted(stream, Priority.DEEPER_PAGE, deadline)
        finally:
            stream.finish()
        await self._log_requests()

    async def _fill_later_page(self, earlier: ResultStream, stream: ResultStream) -> None:
        try:
            await earlier.wait_until_complete()
            await self._fetch_deeper(stream, Priority.FIRST_PAGE, _deadline())
        finally:
            stream.finish()
        await self._log_requests()

    async def _fill_again(self, stream: ResultStream) -> None:
        try:
            if stream is self._pages[0] and self._hint and self._hint.failure:
                self._hint, self.disclosure = None, self._tasks.start(self._pass_gate())
                await self._fetch_deeper_and_hinted(stream, Priority.FIRST_PAGE, _deadline())
            else:
                await self._fetch_deeper(stream, Priority.FIRST_PAGE, _deadline())
        finally:
            stream.finish()
        await self._log_requests()

    def _was_cut_short(self) -> bool:
        hint = [self._hint] if self._hint and len(self._pages) == 1 else []
        return any(exchange.failure for exchange in [*self._engines.answering, *hint])

    async def _fetch_deeper_and_hinted(
        self, stream: ResultStream, priority: Priority, deadline: float
    ) -> None:
        hinted = self._tasks.start(self._fetch_hinted(deadline))
        await self._fetch_deeper(stream, priority, deadline)
        # The hint's results come last, so that the list does not depend on which reply was quicker.
        self.awaits_only_hint = True
        found = {self._engines.main.source.name: (await hinted)[:_HINTED_RESULTS]}
        self.awaits_only_hint = False
        stream.add(Batch(self._engines.fusion.merge(found), hinted=True))

    async def _fetch_deeper(
        self, stream: ResultStream, priority: Priority, deadline: float
    ) -> None:
        bare = sum(len(batch.results) for batch in stream.batches if not batch.hinted)
        async for results in self._engines.later_pages(RESULTS_PER_PAGE - bare, priority, deadline):
            stream.add(Batch(results))

    async def _fetch_hinted(self, deadline: float) -> list[Result]:
        disclosure, source = await self.disclosure, self._engines.main.source
        if disclosure.profile and isinstance(source, ProfileSource):
            with_profile = partial(source.search_with_profile, self._plan.query, disclosure.profile)
            self._hint = Exchange(source, self.log, with_profile)
        elif disclosure.hint:
            self._hint = self._exchange(source, self._with_hint(disclosure.hint))
        return await self._hint.one_page(Priority.HINT, deadline) if self._hint else []

    async def _pass_gate(self) -> Disclosure:
        expected = self._engines.main.source
        gate = await self._open_gate(expected)  # while the engine is still answering
        first, source = await self._first_batch, self._engines.main.source
        if source is not expected:
            gate = await self._open_gate(source)
        if self._plan.private:
            return gate.withhold("this search is private")
        if not first.results:
            return gate.withhold("there were no results to build on")
        # Ranking needs the first results' vectors too, so they are made even if no hint can go.
        vectors = None
        if self.encoder:
            vectors = await asyncio.to_thread(self.encoder.encode, first.results)
        if self._plan.query.category != "web":
            return gate.withhold("only web searches get one")
        decide = partial(
            gate.decide,
            first.results,
            vectors,
            whole_profile=isinstance(source, ProfileSource),
            language=self._plan.query.language,
        )
        if vectors is None:  # then there is nothing to weigh, and no need for a thread
            return decide()
        if not source.has_room_for_hint():
            return gate.withhold("the engine has had many requests in the last minute")
        return await asyncio.to_thread(decide)

    async def _open_gate(self, source: Source) -> Gate:
        plan, topic = self._plan, await self.topic
        return await asyncio.to_thread(
            open_gate, self._profile, plan.model, source.operator, plan.query.text, topic
        )

    def _topic_of_query(self) -> str | None:
        model, policy = self._plan.model, self._profile.policy()
        return model.topic_of_query(self._plan.query.text, policy) if model else None

    def _exchange(self, source: Source, query: Query) -> Exchange:
        return Exchange(source, self.log, partial(source.search, query))

    def _with_hint(self, hint: str) -> Query:
        return msgspec.structs.replace(self._plan.query, text=f"{self._plan.query.text} {hint}")

    async def _log_requests(self) -> None:
        if not self._plan.private:
            topics = await self.topic, (await self.disclosure).topic
            await self._tasks.write(partial(self.log.write, *topics))


def _deadline() -> float:
    return asyncio.get_running_loop().time() + paging.DEADLINE_SECONDS
