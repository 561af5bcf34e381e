"""One query's pages, fetched one after another while the caller works on those that came."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace

from hearth.engines.adapter import Ask, ReplyPage
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Result
from hearth.text.urls import page_key

DEADLINE_SECONDS = 6.3


class Pager:
    """How deep it goes depends on the replies alone: a depth set by the profile would leak it."""

    def __init__(
        self, first: Ask, fetch: Callable[[Ask], Awaitable[ReplyPage]], max_requests: int
    ) -> None:
        self._next: Ask | None = first
        self._fetch = fetch
        self._max_requests = max_requests
        self._seen: set[str] = set()
        self._unread: deque[list[Result]] = deque()
        self._news = asyncio.Event()
        self._turn = asyncio.Lock()

    @property
    def exhausted(self) -> bool:
        return self._next is None and not self._unread

    async def pages(self, wanted: int = 50) -> AsyncIterator[list[Result]]:
        """Yield all that arrived, then raise what stopped the rest. Call again to go on."""
        fetching = asyncio.create_task(self._fetch_in_time(wanted))
        fetching.add_done_callback(self._finished)
        try:
            while self._unread or not fetching.done():
                if self._unread:
                    yield self._unread.popleft()
                else:
                    self._news.clear()
                    await self._news.wait()
            fetching.result()
        finally:
            fetching.cancel()

    def _finished(self, fetching: asyncio.Task[None]) -> None:
        if not fetching.cancelled():
            fetching.exception()  # or asyncio would log it when the caller has left early
        self._news.set()

    async def _fetch_in_time(self, wanted: int) -> None:
        try:
            async with asyncio.timeout(DEADLINE_SECONDS), self._turn:
                for _ in range(self._max_requests):
                    if self._next is None or wanted <= 0:
                        break
                    page = await self._fetch(self._next)
                    wanted -= len(page.results)
                    self._next = self._take(page, self._next)
        except TimeoutError:
            raise EngineError(Failure.TIMEOUT) from None

    def _take(self, page: ReplyPage, ask: Ask) -> Ask | None:
        """Keep what is new on the page, and say what to ask next."""
        fresh = []
        for result in page.results:
            if (key := page_key(result.url)) not in self._seen:
                self._seen.add(key)
                fresh.append(result)
        if fresh:
            self._unread.append(fresh)
            self._news.set()
        if page.more and (fresh or page.preliminary):
            return replace(ask, page=ask.page + 1, cursor=page.cursor)
        return None
