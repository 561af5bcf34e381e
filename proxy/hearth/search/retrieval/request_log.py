"""The requests that one query caused, on their way to the log that the user can read."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from hearth.errors import StorageError
from hearth.profile import Profile
from hearth.store import ledger, queries
from hearth.store.ledger import LoggedRequest
from hearth.store.tombstones import Tombstones

# A thread of its own, so that waiting for another writer takes none from the searches.
_scribe = ThreadPoolExecutor(1, "request log")


class RequestLog:
    def __init__(self, profile: Profile, operator: str, query: str) -> None:
        self.requests: list[tuple[float, str, int]] = []
        self._profile, self._operator, self._key = profile, operator, queries.key_of(query)
        self._began = time.time()
        self._written = 0

    async def note(self, text: str, page: int) -> None:
        self.requests.append((time.time(), text, page))

    async def write(self, query_topic: str | None, hint_topic: str | None) -> None:
        new, self._written = self.requests[self._written :], len(self.requests)
        about = self._key, query_topic, hint_topic
        entries = [LoggedRequest(at, self._operator, text, page, *about) for at, text, page in new]
        await asyncio.wrap_future(_scribe.submit(self._write, entries))

    def is_forgotten(self) -> bool:
        return Tombstones(self._profile.db).cover_any(self._began, query=[self._key])

    def _write(self, entries: list[LoggedRequest]) -> None:
        db = self._profile.db
        if entries and self._profile.config.read().privacy.request_log:
            with suppress(StorageError), db.transaction():  # a full disk must not stop searching
                if not self.is_forgotten():
                    ledger.log_requests(db, entries)
