"""Owns the background tasks of retrievals, which may outlast the request that started them."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


class RetrievalTasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()
        # A thread of its own, so that waiting for another writer takes none from the searches.
        self._writer = ThreadPoolExecutor(1, "request log")

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        # Whoever awaits the task hears of a failure; asyncio's own report could quote the query.
        task.add_done_callback(has_failed)
        return task

    async def write(self, writing: Callable[[], None]) -> None:
        await asyncio.wrap_future(self._writer.submit(writing))

    async def finish(self) -> None:
        while running := [task for task in self._running if not task.done()]:
            await asyncio.wait(running)


def has_failed(task: asyncio.Task[Any]) -> bool:
    return task.cancelled() or task.exception() is not None
