"""All that passes between Hearth and an engine for one query.

It runs on by itself, so the results page need not wait for the last reply, and it is kept for a few
minutes, so ranking again sends nothing.
"""

import asyncio

import msgspec

from hearth.engines import EngineError, Failure, Paging, Query, Result, Source
from hearth.engines.source import ProfileSource
from hearth.privacy.gate import Disclosure
from hearth.privacy.ledger import open_gate
from hearth.profile import Profile
from hearth.ranking.meaning import encode_results
from hearth.search.request import MAX_PAGE
from hearth.search.retrieval.request_log import RequestLog
from hearth.search.retrieval.stream import Batch, ResultStream
from hearth.text.urls import page_key
from hearth.topics.model import LanguageModel

_HINT_DEADLINE_SECONDS = 7.0  # from the start of the search
_HINTED_RESULTS = 20


class Retrieval:
    def __init__(
        self,
        profile: Profile,
        model: LanguageModel | None,
        source: Source,
        query: Query,
        *,
        private: bool,
    ) -> None:
        self.source, self._model = source, model
        self._profile, self._query, self._private = profile, query, private
        self.trace = RequestLog(profile, source.operator, query.text)
        self._paging = source.search(query, self.trace.note)
        self._hint_deadline = asyncio.get_running_loop().time() + _HINT_DEADLINE_SECONDS
        self._seen: set[str] = set()
        self.fifties = [ResultStream()]
        self.work = asyncio.create_task(self._fetch_first())
        self.topic = asyncio.create_task(asyncio.to_thread(self._topic_of_query))
        self._first_page: asyncio.Future[Batch | None] = asyncio.Future()
        self.disclosure = asyncio.create_task(self._pass_gate())
        # Whoever awaits these hears of a failure; asyncio's own report could quote the query.
        for task in (self.topic, self.disclosure):
            task.add_done_callback(has_failed)

    @property
    def is_worth_keeping(self) -> bool:
        """Asking again after a failure should reach the engine again."""
        ended = (task for task in (self.work, self.topic, self.disclosure) if task.done())
        return not (self.fifties[0].came_to_nothing or any(map(has_failed, ended)))

    async def sent(self) -> list[str]:
        """The texts that went out. A hint is counted from the moment that it passed the gate."""
        hint = (await self.disclosure).hint
        queries = [self._query, _with_hint(self._query, hint)] if hint else [self._query]
        return [self.source.on_the_wire(query) for query in queries] if self.trace.requests else []

    def count_before(self, page: int) -> int:
        return sum(map(len, self.fifties[: page - 1]))

    def has_more(self, page: int) -> bool:
        return page < MAX_PAGE and (page < len(self.fifties) or not self._paging.exhausted)

    def fifty(self, page: int) -> ResultStream:
        if page == len(self.fifties) > 1 and self.fifties[-1].came_to_nothing:
            self.fifties.pop()
        while len(self.fifties) < page:
            self.fifties.append(ResultStream())
            self.work = asyncio.create_task(self._fetch_more(self.work, self.fifties[-1]))
        return self.fifties[page - 1]

    def _topic_of_query(self) -> str | None:
        model, policy = self._model, self._profile.policy()
        return model.topic_of_query(self._query.text, policy) if model else None

    async def _fetch_first(self) -> None:
        fifty = self.fifties[0]
        hinted = asyncio.create_task(self._fetch_hinted(fifty))
        try:
            await self._fetch_bare(fifty)
            # Last and less the bare ones, so the list does not depend on which reply was quicker.
            fifty.add(self._unseen(await hinted))
        finally:
            hinted.cancel()
            fifty.finish()
        await self._log_requests()

    async def _fetch_more(self, earlier: asyncio.Task[None], fifty: ResultStream) -> None:
        try:
            await earlier
            await self._fetch_bare(fifty)
        finally:
            fifty.finish()
        await self._log_requests()

    async def _fetch_bare(self, fifty: ResultStream) -> None:
        try:
            async for results in self._paging.pages():
                batch = self._unseen(await self._encoded(results))
                fifty.add(batch)
                if not self._first_page.done():
                    self._first_page.set_result(batch)
        except EngineError as failure:
            fifty.failure = failure
        finally:
            if not self._first_page.done():
                self._first_page.set_result(None)

    async def _pass_gate(self) -> Disclosure:
        gate = await asyncio.to_thread(
            open_gate,
            self._profile,
            self._model,
            self.source.operator,
            self._query.text,
            await self.topic,
        )
        first_page = await self._first_page
        if self._private:
            return gate.withhold("this search is private")
        if first_page is None:
            return gate.withhold("there were no results to build on")
        if self._query.category != "web":
            return gate.withhold("only web searches get one")
        reads_profiles = isinstance(self.source, ProfileSource)
        return await asyncio.to_thread(
            gate.decide, first_page.results, first_page.vectors, whole_profile=reads_profiles
        )

    async def _fetch_hinted(self, fifty: ResultStream) -> Batch:
        found: list[Result] = []
        if paging := self._hinted_paging(await self.disclosure):
            try:
                async with asyncio.timeout_at(self._hint_deadline):
                    found = [result async for page in paging.pages(wanted=1) for result in page]
            except EngineError as failure:
                fifty.failure = fifty.failure or failure
            except TimeoutError:
                fifty.failure = fifty.failure or EngineError(Failure.TIMEOUT)
        # Only what the bare pages have not brought so far is worth encoding.
        batch = Batch(found[:_HINTED_RESULTS], None, hinted=True).without(self._seen)
        return await self._encoded(batch.results, hinted=True) if batch.results else batch

    def _hinted_paging(self, disclosure: Disclosure) -> Paging | None:
        if disclosure.profile and isinstance(self.source, ProfileSource):
            return self.source.search_with_profile(self._query, disclosure.profile, self.trace.note)
        if disclosure.hint:
            return self.source.search(_with_hint(self._query, disclosure.hint), self.trace.note)
        return None

    async def _encoded(self, results: list[Result], *, hinted: bool = False) -> Batch:
        if self._private or self._model is None:
            return Batch(results, None, hinted)
        vectors = await asyncio.to_thread(encode_results, self._model.encoder, results)
        return Batch(results, vectors, hinted)

    def _unseen(self, batch: Batch) -> Batch:
        batch = batch.without(self._seen)
        self._seen.update(page_key(result.url) for result in batch.results)
        return batch

    async def _log_requests(self) -> None:
        if not self._private:
            await self.trace.write(await self.topic, (await self.disclosure).topic)


def has_failed(task: asyncio.Task[object]) -> bool:
    return task.cancelled() or task.exception() is not None


def _with_hint(query: Query, hint: str) -> Query:
    return msgspec.structs.replace(query, text=f"{query.text} {hint}")
