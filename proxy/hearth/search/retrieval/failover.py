"""Asking the user's engines in their order: the next when one fails, and several at once if set.

Which engines are asked depends on the settings and on their replies, never on the profile. Their
results are merged by reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009).
"""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Mapping, Sequence

from hearth.engines import EngineError, Failure, OnSent, Pager, Priority, Result, Source
from hearth.search.retrieval.request_log import RequestLog
from hearth.text.urls import page_key

# After so long without a reply the next engine is asked too, and the quicker of the two is used.
SILENCE_SECONDS = 3.0
_K = 60  # the paper's constant, which keeps one first place from outweighing agreement


class ReciprocalRankFusion:
    """Merges page by page, as they arrive. A single engine's order stays as it is."""

    def __init__(self) -> None:
        self.found_by: dict[str, tuple[str, ...]] = {}  # engines' names, by a result's address
        self._first_seen: dict[str, Result] = {}
        self._ranks = Counter[str]()

    def merge(self, pages: Mapping[str, Sequence[Result]]) -> list[Result]:
        """From each engine's next page, the results that are new, best first."""
        scores: dict[str, float] = {}
        for engine, results in pages.items():
            for result in results:
                self._ranks[engine] += 1
                if (key := page_key(result.url)) not in self._first_seen:
                    self._first_seen[key], scores[key] = result, 0
                if key in scores:
                    scores[key] += 1 / (_K + self._ranks[engine])
                url = self._first_seen[key].url
                if engine not in (finders := self.found_by.get(url, ())):
                    self.found_by[url] = (*finders, engine)
        return [self._first_seen[key] for key in sorted(scores, key=lambda key: -scores[key])]


class Exchange:
    """One query to one engine, and how it went."""

    def __init__(self, source: Source, log: RequestLog, open_: Callable[[OnSent], Pager]) -> None:
        self.source, self._log = source, log
        self.paging = open_(self._note)
        self.was_sent = False
        self.failure: EngineError | None = None  # of the latest attempt

    async def pages(
        self, wanted: int, priority: Priority, deadline: float
    ) -> AsyncIterator[list[Result]]:
        self.failure = None
        try:
            async for results in self.paging.pages(wanted, priority, deadline):
                yield results
        except EngineError as failure:
            self.failure = failure

    async def one_page(self, priority: Priority, deadline: float) -> list[Result]:
        return [result async for page in self.pages(1, priority, deadline) for result in page]

    def _note(self, text: str, page: int) -> None:
        self.was_sent = True
        self._log.note(self.source.operator, text, page)


class EngineGroup:
    """The engines that one query may go to, giving their results as one list without repeats."""

    def __init__(self, candidates: Sequence[Exchange], at_once: int) -> None:
        self.asked: list[Exchange] = []
        self.answering: list[Exchange] = []
        self.fusion = ReciprocalRankFusion()
        self._candidates, self._at_once = candidates, at_once

    @property
    def main(self) -> Exchange:
        """The first that answered, or else the first of all. Only this one may get a hint."""
        return (self.answering or self._candidates)[0]

    @property
    def exhausted(self) -> bool:
        return all(exchange.paging.exhausted for exchange in self.answering)

    async def first_page(self, deadline: float) -> list[Result]:
        pages = await self._first_answers(deadline)
        self.answering = [exchange for exchange in self.asked if exchange in pages]
        return self.fusion.merge({one.source.name: pages[one] for one in self.answering})

    async def later_pages(
        self, wanted: int, priority: Priority, deadline: float
    ) -> AsyncIterator[list[Result]]:
        """Fetch more from the engines that answered, dividing `wanted` equally among them."""
        coming = {
            one.source.name: one.pages(wanted // len(self.answering), priority, deadline)
            for one in self.answering
        }
        while any(pages := await asyncio.gather(*(anext(one, None) for one in coming.values()))):
            yield self.fusion.merge(
                {name: page for name, page in zip(coming, pages, strict=True) if page}
            )

    async def _first_answers(self, deadline: float) -> dict[Exchange, list[Result]]:
        now = asyncio.get_running_loop().time
        waiting, answers = deque(self._candidates), dict[Exchange, list[Result]]()
        running: dict[asyncio.Task[list[Result]], Exchange] = {}
        to_ask = self._at_once
        while len(answers) < self._at_once:
            for _ in range(min(to_ask, len(waiting)) if now() < deadline else 0):
                self.asked.append(exchange := waiting.popleft())
                task = asyncio.create_task(exchange.one_page(Priority.FIRST_PAGE, deadline))
                running[task] = exchange
            if not running:
                break
            done, _ = await asyncio.wait(
                running, timeout=SILENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            if answers and not done:  # the page does not wait for a straggler
                break
            to_ask = 0 if done else 1
            for task in done:
                exchange, results = running.pop(task), task.result()
                if exchange.failure:
                    to_ask += 1
                else:
                    answers[exchange] = results
        for task, exchange in running.items():
            task.cancel()
            exchange.failure = EngineError(Failure.TIMEOUT)
        await asyncio.gather(*running, return_exceptions=True)
        return answers
