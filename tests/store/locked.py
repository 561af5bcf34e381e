"""A server that starts without its key."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from queue import Queue
from types import SimpleNamespace

from driving import Driver
from hearth.web.launch import user_server


class Locked(Driver):
    """Has no token, so only `fetch` works."""

    def __init__(self, reason, address):
        self.said = reason
        self.address = address
        self.state = SimpleNamespace(port=int(self.address.rpartition(":")[2]))


@contextmanager
def serve_locked(folders):
    async def hold():
        async with user_server(folders, 0, lambda *news: said.put(news)):
            await asyncio.Event().wait()

    def run():
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)

    said, loop = Queue(), asyncio.new_event_loop()
    task = loop.create_task(hold())
    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield Locked(*said.get(timeout=60))
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()
        loop.close()
