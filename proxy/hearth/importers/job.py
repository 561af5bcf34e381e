"""A server's import, which goes on while the page that began it comes and goes. One at a time."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal

from hearth.errors import HearthError
from hearth.importers.importing import Report, import_files
from hearth.importers.uploads import Upload
from hearth.profile import Profile

ABANDONED_SECONDS = 600

State = Literal["idle", "running", "stopping", "stopped", "done"]

logger = logging.getLogger(__name__)


class ImportJob:
    """Used from the event loop only; the reading and storing happen in a thread."""

    def __init__(self, profile: Profile, on_stored: Callable[[], None]) -> None:
        self._profile, self._on_stored = profile, on_stored
        self._state: State = "idle"
        self._report = Report()
        self._named: Callable[[str], str] = str
        self._task: asyncio.Task[None] | None = None
        self._upload: Upload | None = None
        self._expiry: asyncio.TimerHandle | None = None

    def describe(self) -> dict[str, object]:
        report = self._report
        return {
            "state": self._state,
            "records": report.records,
            "visits": report.visits,
            "bookmarks": report.bookmarks,
            "restored": report.restored,
            "skipped": [
                {"reason": reason, "count": count, "examples": list(map(self._named, examples))}
                for reason, count, examples in report.reasons()
            ],
            "failures": list(map(self._named, report.failures)),
        }

    def expect_upload(self, name: str, size: int) -> Upload:
        self._require_idle()
        self._discard_upload()
        self._upload = Upload(name, size)
        return self.upload(self._upload.id)

    def upload(self, upload_id: str) -> Upload:
        """The upload under way. Left alone for too long, it is deleted: it is not encrypted."""
        if not self._upload or self._upload.id != upload_id:
            raise HearthError("That upload is finished or was given up; choose the file again.")
        if self._expiry:
            self._expiry.cancel()
        loop = asyncio.get_running_loop()
        self._expiry = loop.call_later(ABANDONED_SECONDS, self._discard_upload)
        return self._upload

    def start(self, paths: Sequence[Path], upload_id: str | None) -> None:
        self._require_idle()
        upload = self.upload(upload_id) if upload_id else None
        if upload:
            upload.require_whole()
            paths, self._upload = [*paths, upload.path], None
        self._state, self._report, self._named = (
            "running",
            Report(),
            upload.named if upload else str,
        )
        self._task = asyncio.create_task(self._run(paths, upload))

    async def stop(self) -> None:
        """Returns once the batch at hand is stored."""
        self._discard_upload()
        if self._state == "running":
            self._state = "stopping"
        if self._task:
            await asyncio.shield(self._task)

    async def _run(self, paths: Sequence[Path], upload: Upload | None) -> None:
        try:
            await asyncio.to_thread(self._import, paths)
        except HearthError as error:
            self._report.failures.append(str(error))
        except Exception as error:  # its message could quote a page
            logger.error("An import failed with %s.", type(error).__name__)
            self._report.failures.append(f"Hearth hit a fault of its own ({type(error).__name__}).")
        if upload:
            await asyncio.to_thread(upload.discard)
        self._state = "stopped" if self._state == "stopping" else "done"

    def _import(self, paths: Sequence[Path]) -> None:
        with closing(import_files(self._profile, paths, self._report)) as batches:
            for _ in batches:
                self._on_stored()
                if self._state == "stopping":
                    return

    def _require_idle(self) -> None:
        if self._state in ("running", "stopping"):
            raise HearthError("An import is running; wait for it, or stop it.")

    def _discard_upload(self) -> None:
        if self._upload:
            self._upload.discard()
            self._upload = None
