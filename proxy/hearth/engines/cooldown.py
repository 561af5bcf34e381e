"""Leaving an engine alone after it has asked for that."""

import math
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from hearth.engines.errors import EngineError, Failure

PAUSE_SECONDS = {Failure.RATE_LIMITED: 180, Failure.BLOCKED: 3600}
MAX_PAUSE_SECONDS = 24 * 3600

# Until when, by the wall clock, which also runs while a laptop sleeps; and why.
Pause = tuple[float, Failure]


class CoolDown:
    """With a `file`, the pause also holds for the next command and for the server beside it."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._pause: Pause = 0.0, Failure.BLOCKED

    def note(self, error: EngineError) -> None:
        if error.kind not in PAUSE_SECONDS:
            return
        seconds = min(error.retry_after or PAUSE_SECONDS[error.kind], MAX_PAUSE_SECONDS)
        self._pause = max(self._pause, (time.time() + seconds, error.kind))
        if self._file:
            with suppress(OSError):
                self._file.write_bytes(msgspec.json.encode(self._pause))

    def check(self) -> None:
        if self._file:
            with suppress(OSError, msgspec.DecodeError):
                noted = msgspec.json.decode(self._file.read_bytes(), type=Pause)
                self._pause = max(self._pause, noted)
        end, cause = self._pause
        if time.time() < end:
            until = time.strftime("%H:%M", time.localtime(math.ceil(end / 60) * 60))
            raise EngineError(
                cause,
                f"Hearth was {cause} by the engine and leaves it alone until {until}; "
                "use another, or search there directly.",
            )
