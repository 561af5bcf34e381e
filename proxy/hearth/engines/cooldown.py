"""Leaving an engine alone after it has asked for that."""

import math
import time

from hearth.engines.errors import EngineError, Failure

PAUSE_SECONDS = {Failure.RATE_LIMITED: 180, Failure.BLOCKED: 3600}
MAX_PAUSE_SECONDS = 24 * 3600


class CoolDown:
    def __init__(self) -> None:
        self._cause = Failure.BLOCKED
        self._until = 0.0  # by the wall clock, which also runs while a laptop sleeps

    def note(self, error: EngineError) -> None:
        if error.kind not in PAUSE_SECONDS:
            return
        pause = min(error.retry_after or PAUSE_SECONDS[error.kind], MAX_PAUSE_SECONDS)
        if time.time() + pause > self._until:
            self._cause, self._until = error.kind, time.time() + pause

    def check(self) -> None:
        if time.time() < self._until:
            until = time.strftime("%H:%M", time.localtime(math.ceil(self._until / 60) * 60))
            raise EngineError(
                self._cause,
                f"Hearth was {self._cause} by the engine and leaves it alone until {until}; "
                "use another, or search there directly.",
            )
