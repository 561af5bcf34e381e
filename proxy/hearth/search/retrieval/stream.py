"""Results as they arrive from an engine."""

import asyncio
from collections.abc import AsyncIterator
from typing import NamedTuple

from hearth.engines import EngineError, Result
from hearth.text.urls import page_key
from hearth.text.vectors import Vectors


class Batch(NamedTuple):
    results: list[Result]
    vectors: Vectors | None
    hinted: bool = False

    def without(self, keys: set[str]) -> "Batch":
        rows = [i for i, result in enumerate(self.results) if page_key(result.url) not in keys]
        vectors = None if self.vectors is None else self.vectors[rows]
        return Batch([self.results[i] for i in rows], vectors, self.hinted)


class ResultStream:
    """One helping of results, which any number of searches can follow as it grows."""

    def __init__(self) -> None:
        self.batches: list[Batch] = []
        self.failure: EngineError | None = None
        self.is_complete = False
        self._news = asyncio.Event()

    def __len__(self) -> int:
        return sum(len(batch.results) for batch in self.batches)

    @property
    def came_to_nothing(self) -> bool:
        return self.is_complete and not self.batches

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
