"""Collects the requests that one query caused, and writes them to the request log."""

import time
from contextlib import suppress

from hearth.errors import StorageError
from hearth.profile import Profile
from hearth.store import ledger, queries
from hearth.store.ledger import LoggedRequest
from hearth.store.tombstones import Tombstones


class RequestLog:
    def __init__(self, profile: Profile, query: str) -> None:
        self._profile, self._key = profile, queries.key_of(query)
        self._began = time.time()
        self._requests: list[tuple[float, str, str, int]] = []
        self._written = 0

    def note(self, operator: str, text: str, page: int) -> None:
        self._requests.append((time.time(), operator, text, page))

    def write(self, query_topic: str | None, hint_topic: str | None) -> None:
        """Store what was noted since the last call. It may have to wait for another writer."""
        db, new = self._profile.db, self._requests[self._written :]
        self._written += len(new)
        entries = [LoggedRequest(*request, self._key, query_topic, hint_topic) for request in new]
        if entries and self._profile.config.read().privacy.request_log:
            with suppress(StorageError), db.transaction():  # a full disk must not stop searching
                if not self.is_forgotten():
                    ledger.log_requests(db, entries)

    def is_forgotten(self) -> bool:
        return Tombstones(self._profile.db).cover_any(self._began, query=[self._key])
