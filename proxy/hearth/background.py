"""The server's background thread. It learns pending pages first, then runs periodic chores."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hearth.errors import HearthError

_IDLE_SECONDS = 1.0  # another process may have queued work without waking this one

logger = logging.getLogger(__name__)


@dataclass
class Chore:
    run: Callable[[], object]
    every_seconds: float
    due: float = 0.0


class Background:
    def __init__(
        self, warm_up: Callable[[], None], learn: Callable[[], bool], chores: Sequence[Chore]
    ) -> None:
        self.warm = threading.Event()
        self.problem: str | None = None  # why the latest work failed, for the user to see
        self._warm_up, self._learn, self._chores = warm_up, learn, chores
        self._wanted = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="learner", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._wanted.set()

    def stop(self) -> bool:
        """Returns whether the thread ended in time. If not, exiting is still safe."""
        self._stopping = True
        self.wake()
        if self._thread.is_alive():
            self._thread.join(timeout=3)
        return not self._thread.is_alive()

    def _run(self) -> None:
        self._attempt(self._warm_up)
        self.warm.set()
        while not self._stopping:
            self._wanted.clear()
            if self._attempt(self._learn):
                self.problem = None
                continue
            for chore in self._chores:
                if chore.due <= time.monotonic() and not self._stopping:
                    self._attempt(chore.run)
                    chore.due = time.monotonic() + chore.every_seconds
            self._wanted.wait(_IDLE_SECONDS)

    def _attempt(self, work: Callable[[], object]) -> object:
        try:
            return work()
        except Exception as error:
            # Only the type of other exceptions is shown, as their text could quote a page.
            problem = str(error) if isinstance(error, HearthError) else type(error).__name__
            if problem != self.problem:
                logger.warning("Background work failed and will be tried again: %s", problem)
            self.problem = problem
            return None
