"""All that passes between Hearth and an engine for one query.

It runs on by itself, so the results page need not wait for the last reply, and it is kept for a few
minutes, so ranking again sends nothing.
"""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from typing import NamedTuple

import msgspec

from hearth.embedded import EmbeddedEngine
from hearth.engines import EngineError, Failure, Paging, Query, Result, Source
from hearth.errors import StorageError
from hearth.privacy.gate import Disclosure, Gate
from hearth.profile import Profile
from hearth.ranking.meaning import encode_results
from hearth.store import ledger, queries
from hearth.store.ledger import Request
from hearth.text.urls import page_key
from hearth.text.vectors import Vectors

_HINT_DEADLINE_SECONDS = 7.0  # from the start of the search
_HINTED_RESULTS = 20


class Batch(NamedTuple):
    results: list[Result]
    vectors: Vectors | None
    hinted: bool = False

    def without(self, keys: set[str]) -> "Batch":
        rows = [i for i, result in enumerate(self.results) if page_key(result.url) not in keys]
        vectors = None if self.vectors is None else self.vectors[rows]
        return Batch([self.results[i] for i in rows], vectors, self.hinted)


class Fifty:
    """One helping of results, which any number of searches can follow as it grows."""

    def __init__(self) -> None:
        self.batches: list[Batch] = []
        self.failure: EngineError | None = None
        self.is_complete = False
        self._news = asyncio.Event()

    def __len__(self) -> int:
        return sum(len(batch.results) for batch in self.batches)

    def add(self, batch: Batch) -> None:
        if batch.results:
            self.batches.append(batch)
            self._announce()

    def finish(self) -> None:
        self.is_complete = True
        self._announce()

    async def follow(self, deadline: float | None) -> AsyncIterator[Batch]:
        """Each batch as it comes. The deadline cuts short only the wait for later ones."""
        seen = 0
        while seen < len(self.batches) or not self.is_complete:
            if seen < len(self.batches):
                yield self.batches[seen]
                seen += 1
                continue
            try:
                async with asyncio.timeout_at(deadline if seen else None):
                    await self._news.wait()
            except TimeoutError:
                return

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()


class Retrieval:
    def __init__(self, profile: Profile, source: Source, query: Query, *, private: bool) -> None:
        self.source = source
        self._profile, self._query, self._private = profile, query, private
        self._paging = source.search(query, self._note_request)
        self._hint_deadline = asyncio.get_running_loop().time() + _HINT_DEADLINE_SECONDS
        self._seen: set[str] = set()
        self._requests: list[tuple[float, str, int]] = []
        self._logged = 0
        self.fifties = [Fifty()]
        self.work = asyncio.create_task(self._fetch_first())
        self.topic = asyncio.create_task(asyncio.to_thread(profile.topic_of_query, query.text))
        self._first_page: asyncio.Future[Batch | None] = asyncio.Future()
        self.disclosure = asyncio.create_task(self._pass_gate())

    @property
    def found_nothing(self) -> bool:
        return self.fifties[0].is_complete and not self.fifties[0]

    async def sent(self) -> list[str]:
        """The texts that went out. A hint is counted from the moment that it passed the gate."""
        hint = (await self.disclosure).hint
        queries = [self._query, _with_hint(self._query, hint)] if hint else [self._query]
        return [self.source.on_the_wire(query) for query in queries] if self._requests else []

    def count_before(self, page: int) -> int:
        return sum(map(len, self.fifties[: page - 1]))

    def has_more(self, page: int) -> bool:
        return page < len(self.fifties) or not self._paging.exhausted

    def fifty(self, page: int) -> Fifty:
        while len(self.fifties) < page:
            self.fifties.append(Fifty())
            self.work = asyncio.create_task(self._fetch_more(self.work, self.fifties[-1]))
        return self.fifties[page - 1]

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

    async def _fetch_more(self, earlier: asyncio.Task[None], fifty: Fifty) -> None:
        try:
            await earlier
            await self._fetch_bare(fifty)
        finally:
            fifty.finish()
        await self._log_requests()

    async def _fetch_bare(self, fifty: Fifty) -> None:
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
            Gate, self._profile, self.source.operator, self._query.text, await self.topic
        )
        first_page = await self._first_page
        if self._private:
            return gate.withhold("this search is private")
        if first_page is None:
            return gate.withhold("there were no results to build on")
        if self._query.category != "web":
            return gate.withhold("only web searches get one")
        reads_profiles = isinstance(self.source, EmbeddedEngine)
        return await asyncio.to_thread(
            gate.decide, first_page.vectors, whole_profile=reads_profiles
        )

    async def _fetch_hinted(self, fifty: Fifty) -> Batch:
        found: list[Result] = []
        if paging := self._hinted_paging(await self.disclosure):
            try:
                async with asyncio.timeout_at(self._hint_deadline):
                    found = [result async for page in paging.pages(wanted=1) for result in page]
            except EngineError as failure:
                fifty.failure = fifty.failure or failure
            except TimeoutError:
                fifty.failure = fifty.failure or EngineError(Failure.TIMEOUT)
        return await self._encoded(found[:_HINTED_RESULTS], hinted=True)

    def _hinted_paging(self, disclosure: Disclosure) -> Paging | None:
        if disclosure.profile and isinstance(self.source, EmbeddedEngine):
            return self.source.search(self._query, self._note_request, disclosure.profile)
        if disclosure.hint:
            return self.source.search(_with_hint(self._query, disclosure.hint), self._note_request)
        return None

    async def _encoded(self, results: list[Result], *, hinted: bool = False) -> Batch:
        def encode() -> Vectors | None:
            reader = self._profile.reader
            return encode_results(reader.encoder, results) if reader else None

        wanted = results and not self._private
        return Batch(results, await asyncio.to_thread(encode) if wanted else None, hinted)

    def _unseen(self, batch: Batch) -> Batch:
        batch = batch.without(self._seen)
        self._seen.update(page_key(result.url) for result in batch.results)
        return batch

    async def _note_request(self, text: str, page: int) -> None:
        self._requests.append((time.time(), text, page))

    async def _log_requests(self) -> None:
        sent, self._logged = self._requests[self._logged :], len(self._requests)
        if self._private or not self._profile.config.read().privacy.request_log:
            return
        about = queries.key_of(self._query.text), await self.topic, (await self.disclosure).topic
        log = [Request(at, self.source.operator, text, page, *about) for at, text, page in sent]
        with contextlib.suppress(StorageError):  # a full disk must not stop searching
            await asyncio.to_thread(ledger.log_requests, self._profile.db, log)


def _with_hint(query: Query, hint: str) -> Query:
    return msgspec.structs.replace(query, text=f"{query.text} {hint}")
