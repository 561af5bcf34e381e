"""Keeping the requests to one engine within its rate limits, with first pages ahead of the rest.

Under a limit per minute, half of the requests are kept for first pages, a third may go to deeper
pages and a sixth to hints. The shares are separate, so whether the profile called for a hint never
changes how many pages are fetched.
"""

import asyncio
import itertools
import math
import time
from contextlib import suppress
from enum import IntEnum
from pathlib import Path

import msgspec

from hearth.engines.errors import EngineError, Failure

# Both have a margin, since requests do not all take equally long to arrive.
_MINUTE, _SECOND = 61.0, 1.05
_LONGEST_WAIT_SECONDS = 4.0
_POLL_SECONDS = 0.01


class Priority(IntEnum):
    FIRST_PAGE = 0  # the user has nothing to look at without it
    HINT = 1
    DEEPER_PAGE = 2


_SHARES = {Priority.FIRST_PAGE: 1 / 2, Priority.HINT: 1 / 6, Priority.DEEPER_PAGE: 1 / 3}

Turn = tuple[float, Priority]


class NoRoomError(Exception):
    """The rate limit has no request to spare for a deeper page."""


class Pacer:
    """A rate limiter, where 0 is no limit. With a `file`, the limit holds across commands."""

    def __init__(self, per_second: float, per_minute: int, file: Path | None = None) -> None:
        self.per_second, self._per_minute, self._file = per_second, per_minute, file
        self._turns: list[Turn] = []  # of the last minute
        self._waiting: set[tuple[Priority, int]] = set()
        self._numbers = itertools.count()
        if file:
            with suppress(OSError, msgspec.DecodeError):
                self._turns = msgspec.json.decode(file.read_bytes(), type=list[Turn])

    def has_room(self, priority: Priority) -> bool:
        """Whether a hint or a deeper page can go out soon, and leave enough for first pages."""
        if len(self._waiting) * self._gap > _LONGEST_WAIT_SECONDS - self._gap:
            return False
        if not self._per_minute:
            return True
        taken = [kind for _, kind in self._recent()] + [kind for kind, _ in self._waiting]
        taken.append(priority)
        return all(
            taken.count(kind) <= _SHARES[kind] * self._per_minute
            for kind in (Priority.FIRST_PAGE, priority)
        )

    async def wait_for_turn(self, priority: Priority) -> None:
        if priority is Priority.DEEPER_PAGE and not self.has_room(priority):
            raise NoRoomError
        ticket = priority, next(self._numbers)
        self._waiting.add(ticket)
        try:
            while (delay := self._delay()) > 0 or ticket != min(self._waiting):
                if delay > _LONGEST_WAIT_SECONDS:
                    raise EngineError(
                        Failure.RATE_LIMITED,
                        "Hearth holds back so that the engine does not block it; "
                        f"try again in {math.ceil(delay)} seconds.",
                    )
                await asyncio.sleep(max(delay, _POLL_SECONDS))
        finally:
            self._waiting.remove(ticket)
        if self.per_second or self._per_minute:
            self._turns.append((time.time(), priority))

    def save(self) -> None:
        if self._file:
            with suppress(OSError):
                if recent := self._recent():
                    self._file.write_bytes(msgspec.json.encode(recent))
                else:
                    self._file.unlink(missing_ok=True)

    @property
    def _gap(self) -> float:
        return _SECOND / self.per_second if self.per_second else 0

    def _recent(self) -> list[Turn]:
        """A turn that lies in the future was taken under a wrong clock, and is dropped."""
        now = time.time()
        self._turns = [turn for turn in self._turns if 0 <= now - turn[0] < _MINUTE]
        return self._turns

    def _delay(self) -> float:
        times = [at for at, _ in self._recent()]
        free_at = times[-1] + self._gap if times else 0
        if 0 < self._per_minute <= len(times):
            free_at = max(free_at, times[-self._per_minute] + _MINUTE)
        return free_at - time.time()
