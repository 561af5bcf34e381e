"""Backing off from an engine after it has refused a request."""

import time
from contextlib import suppress
from pathlib import Path

import msgspec

from hearth.engines.errors import EngineError, Failure

FIRST_PAUSE_SECONDS = {Failure.RATE_LIMITED: 15, Failure.BLOCKED: 60}
GROWTH = 4  # with each further refusal in a row
LONGEST_PAUSE_SECONDS = 3600
LONGEST_REQUESTED_SECONDS = 24 * 3600


class Refusal(msgspec.Struct, frozen=True):
    cause: Failure
    at: float  # by the wall clock, which also runs while a laptop sleeps
    seconds: float  # the pause that follows
    in_a_row: int
    requested: bool  # the engine named the length of the pause itself


class EnginePause:
    """With a `file`, the pause also holds for the next command and for the server beside it."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._refusal: Refusal | None = None

    def check(self) -> None:
        """Raises while the engine is to be left alone."""
        self._load()
        if self._refusal and (left := self._seconds_left()):
            until = time.strftime("%H:%M:%S", time.localtime(time.time() + left))
            cause = self._refusal.cause
            raise EngineError(
                cause, f"Hearth was {cause} by the engine and leaves it alone until {until}."
            )

    def note_failure(self, error: EngineError) -> None:
        # Requests that went out side by side are refused together, which counts once.
        if error.kind not in FIRST_PAUSE_SECONDS or self._seconds_left():
            return
        earlier = self._refusal.in_a_row if self._refusal else 0
        if error.retry_after:
            seconds = min(error.retry_after, LONGEST_REQUESTED_SECONDS)
        else:
            seconds = min(FIRST_PAUSE_SECONDS[error.kind] * GROWTH**earlier, LONGEST_PAUSE_SECONDS)
        self._save(Refusal(error.kind, time.time(), seconds, earlier + 1, bool(error.retry_after)))

    def note_success(self) -> None:
        if self._refusal and not self._seconds_left():
            self._save(None)

    def cut_short(self) -> None:
        """End the pause at the user's wish, unless the engine itself said how long to wait."""
        if self._refusal and not self._refusal.requested:
            self._save(msgspec.structs.replace(self._refusal, seconds=0))

    def _seconds_left(self) -> float:
        if self._refusal is None:
            return 0
        elapsed = time.time() - self._refusal.at
        if elapsed < 0:  # the clock was ahead, and has been corrected since
            self._save(None)
            return 0
        return max(self._refusal.seconds - elapsed, 0)

    def _load(self) -> None:
        if self._file:
            with suppress(OSError, msgspec.DecodeError):
                self._refusal = msgspec.json.decode(self._file.read_bytes(), type=Refusal | None)

    def _save(self, refusal: Refusal | None) -> None:
        self._refusal = refusal
        if self._file:
            with suppress(OSError):
                self._file.write_bytes(msgspec.json.encode(refusal))
