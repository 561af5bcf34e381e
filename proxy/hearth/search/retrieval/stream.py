"""Results as they arrive from the engines."""

import asyncio
from collections.abc import AsyncIterator
from typing import NamedTuple

from hearth.engines import Result


class Batch(NamedTuple):
    results: list[Result]
    hinted: bool = False


class ResultStream:
    """The results for one results page. Any number of searches can follow it as it grows."""

    def __init__(self) -> None:
        self.batches: list[Batch] = []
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

    def reopen(self) -> None:
        self.is_complete = False

    async def wait_until_complete(self) -> None:
        async for _ in self.follow():
            pass

    async def follow(self, deadline: float | None = None) -> AsyncIterator[Batch]:
        """Each batch as it comes. The deadline never cuts short the wait for the first."""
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
