"""One query's pages, fetched side by side where the engine allows it."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace

from hearth.engines.adapter import PageRequest, ReplyPage
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Extras, Result
from hearth.engines.pacing import NoRoomError, Priority
from hearth.text.urls import page_key

DEADLINE_SECONDS = 6.5
_ENOUGH = 0.9  # of the results that are wanted; the last few are not worth a request
_FULL_PAGE = 8  # a shorter page is probably the last, so only one more is asked for at a time

Fetch = Callable[[PageRequest, Priority], Awaitable[ReplyPage]]


class Pager:
    """Pages through one query. The depth never depends on the profile, which it would leak."""

    def __init__(
        self, first: PageRequest, fetch: Fetch, *, max_requests: int, needs_cursor: bool = False
    ) -> None:
        self.extras = Extras()  # what came beside the first page
        self._fetch, self._max_requests, self._needs_cursor = fetch, max_requests, needs_cursor
        self._unanswered: list[PageRequest] = []
        self._next: PageRequest | None = first
        self._page_size = 0
        self._seen: set[str] = set()

    @property
    def exhausted(self) -> bool:
        return self._next is None and not self._unanswered

    async def pages(
        self,
        wanted: int = 50,
        priority: Priority = Priority.FIRST_PAGE,
        deadline: float | None = None,
    ) -> AsyncIterator[list[Result]]:
        """Yield each page's new results until about `wanted` have come, then raise any failure.

        `priority` is that of the first page asked for, and `deadline` is by the event loop's clock.
        Call it again, once it has ended, to go on or to retry what failed.
        """
        deadline = deadline or asyncio.get_running_loop().time() + DEADLINE_SECONDS
        missing = _ENOUGH * wanted
        allowed = self._max_requests - (priority is Priority.DEEPER_PAGE)
        while missing > 0 and allowed > 0 and not self.exhausted:
            requests = self._plan(missing, allowed)
            allowed -= len(requests)
            async for page, fresh in self._fetch_together(requests, priority, deadline):
                missing -= len(page.results)
                if fresh:
                    priority = Priority.DEEPER_PAGE
                    yield fresh
            # A second round trip would cost more than the few results that it could add.
            if len(requests) > 1 or requests[0] in self._unanswered:
                return

    def _plan(self, missing: float, allowed: int) -> list[PageRequest]:
        """The pages to ask for now, starting with those that failed before."""
        at_once = self._page_size >= _FULL_PAGE and not self._needs_cursor
        count = min(math.ceil(missing / self._page_size), allowed) if at_once else 1
        while len(self._unanswered) < count and (request := self._next):
            self._unanswered.append(request)
            self._next = None if self._needs_cursor else _after(request)
        return self._unanswered[:count]

    async def _fetch_together(
        self, requests: list[PageRequest], priority: Priority, deadline: float
    ) -> AsyncIterator[tuple[ReplyPage, list[Result]]]:
        """Each page with its new results, in order. A failure is raised after the other pages."""
        priorities = [priority, *[Priority.DEEPER_PAGE] * (len(requests) - 1)]
        tasks = [
            asyncio.create_task(self._attempt(request, turn, deadline))
            for request, turn in zip(requests, priorities, strict=True)
        ]
        failure = None
        try:
            for request, task in zip(requests, tasks, strict=True):
                answer = await task
                if request not in self._unanswered:  # an earlier page turned out to be the last
                    continue
                if isinstance(answer, ReplyPage):
                    yield answer, self._take(answer, request)
                else:
                    failure = failure or answer
        finally:
            for task in tasks:
                task.cancel()
        if failure:
            raise failure

    async def _attempt(
        self, request: PageRequest, priority: Priority, deadline: float
    ) -> ReplyPage | EngineError | None:
        try:
            async with asyncio.timeout_at(deadline):
                return await self._fetch(request, priority)
        except NoRoomError:
            return None
        except TimeoutError:
            return EngineError(Failure.TIMEOUT)
        except EngineError as error:
            return error

    def _take(self, page: ReplyPage, request: PageRequest) -> list[Result]:
        """Update the paging state from a reply, and return its results that are new."""
        fresh = []
        for result in page.results:
            if (key := page_key(result.url)) not in self._seen:
                self._seen.add(key)
                fresh.append(result)
        if request.page == 1:
            self.extras = page.extras
        self._page_size = max(self._page_size, len(page.results))
        self._unanswered.remove(request)
        if not (page.more and (fresh or page.preliminary)):
            self._unanswered = [
                earlier for earlier in self._unanswered if earlier.page < request.page
            ]
            self._next = None
        elif self._needs_cursor:
            self._next = replace(_after(request), cursor=page.cursor)
        return fresh


def _after(request: PageRequest) -> PageRequest:
    return replace(request, page=request.page + 1)
