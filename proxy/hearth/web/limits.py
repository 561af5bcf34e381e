"""Rate limits for callers who have not shown a token. Paired devices are never limited."""

import math
import threading
import time
from collections.abc import Callable

from aiohttp import web
from cachetools import LRUCache

_REMEMBERED_CLIENTS = 10_000


class RateLimit:
    """A token bucket for each client. A refused try costs nothing, so every wait ends."""

    def __init__(
        self, burst: int, per_minute: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._burst, self._per_second, self._clock = burst, per_minute / 60, clock
        self._buckets: LRUCache[str, tuple[float, float]] = LRUCache(_REMEMBERED_CLIENTS)
        self._lock = threading.Lock()

    def spend(self, client: str) -> None:
        with self._lock:
            now = self._clock()
            left, then = self._buckets.get(client, (self._burst, now))
            left = min(self._burst, left + (now - then) * self._per_second)
            if left < 1:
                seconds = math.ceil((1 - left) / self._per_second)
                raise web.HTTPTooManyRequests(
                    reason=f"There were too many tries; wait {seconds} s and try again",
                    headers={"Retry-After": str(seconds)},
                )
            self._buckets[client] = left - 1, now


class Limits:
    """The limits of one server. docs/privacy.md quotes these figures."""

    def __init__(self) -> None:
        self.unpaired = RateLimit(burst=60, per_minute=60)
        self.pairing = RateLimit(burst=10, per_minute=2)
        self.unlocking = RateLimit(burst=10, per_minute=2)
        # A passphrase may be weak, so guesses from all remote addresses are also counted together.
        self.remote_unlocking = RateLimit(burst=30, per_minute=6)
