"""The server's background import, one at a time. It goes on when its page is closed."""

import asyncio
import logging
import secrets
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Literal

from hearth.actions.importing import import_history, was_cut_short
from hearth.errors import HearthError, StorageError
from hearth.importers.browsers import BrowserProfile
from hearth.importers.formats import OpenFile
from hearth.importers.importing import Report
from hearth.profile import Profile

MAX_UPLOAD_BYTES = 2_000_000_000
ABANDONED_SECONDS = 600

ImportState = Literal["idle", "running", "stopping", "stopped", "done"]

logger = logging.getLogger(__name__)


class Upload:
    """A file that arrives in pieces.

    It is not encrypted, so it has no name on disk and is gone however the process ends.
    """

    def __init__(self, name: str, size: int) -> None:
        if size > MAX_UPLOAD_BYTES:
            raise HearthError(
                f"An upload may hold at most {MAX_UPLOAD_BYTES // 10**6:,} MB; "
                "`hearth import FILE` reads larger files."
            )
        self.id = secrets.token_hex(8)
        self._size, self._received = size, 0
        self._file = OpenFile(name, tempfile.TemporaryFile())  # noqa: SIM115

    def append(self, offset: int, piece: bytes) -> None:
        if offset != self._received:
            raise HearthError(f"The next piece starts at byte {self._received}, not {offset}.")
        if offset + len(piece) > self._size:
            raise HearthError(f"The upload is longer than the {self._size:,} bytes announced.")
        try:
            self._file.content.seek(offset)
            self._file.content.write(piece)
            self._file.content.flush()
        except OSError as error:
            raise StorageError(f"The upload cannot be kept: {error.strerror}.") from None
        except ValueError:  # the file was closed meanwhile
            raise HearthError("That upload was given up; choose the file again.") from None
        self._received = offset + len(piece)

    def whole(self) -> OpenFile:
        if self._received < self._size:
            raise HearthError(f"Only {self._received:,} of {self._size:,} bytes have arrived.")
        return self._file

    def discard(self) -> None:
        self._file.content.close()


class ImportJob:
    """Call it from the event loop only. It reads and stores in a worker thread."""

    def __init__(self, profile: Profile, on_stored: Callable[[], None]) -> None:
        self._profile, self._on_stored = profile, on_stored
        self._state: ImportState = "idle"
        self._report = Report()
        self._task: asyncio.Task[None] | None = None
        self._upload: Upload | None = None
        self._expiry: asyncio.TimerHandle | None = None

    def describe(self) -> dict[str, object]:
        report = self._report
        is_interrupted = self._state == "idle" and was_cut_short(self._profile.folders)
        return {
            "state": "interrupted" if is_interrupted else self._state,
            "records": report.records,
            "visits": report.visits,
            "bookmarks": report.bookmarks,
            "restored": report.restored,
            "forgotten": report.forgotten,
            "skipped": [
                {"reason": reason, "count": count, "examples": examples}
                for reason, count, examples in report.reasons()
            ],
            "notices": report.notices,
            "failures": report.failures,
        }

    def expect_upload(self, name: str, size: int) -> Upload:
        self._require_idle()
        self._discard_upload()
        self._upload = Upload(name, size)
        return self.upload(self._upload.id)

    def upload(self, upload_id: str) -> Upload:
        """The upload under way. It is discarded if nothing is added to it for too long."""
        if not self._upload or self._upload.id != upload_id:
            raise HearthError("That upload is finished or was given up; choose the file again.")
        if self._expiry:
            self._expiry.cancel()
        loop = asyncio.get_running_loop()
        self._expiry = loop.call_later(ABANDONED_SECONDS, self._discard_upload)
        return self._upload

    def take_upload(self, upload_id: str) -> OpenFile:
        """The finished upload, which the caller must close."""
        file, self._upload = self.upload(upload_id).whole(), None
        return file

    def start(self, browsers: Sequence[BrowserProfile], upload_id: str | None) -> None:
        self._require_idle()
        files = [self.take_upload(upload_id)] if upload_id else []
        self._state, self._report = "running", Report()
        self._task = asyncio.create_task(self._run(files, browsers))

    async def stop(self) -> None:
        """Returns once the current batch is stored."""
        self._discard_upload()
        if self._state == "running":
            self._state = "stopping"
        if self._task:
            await asyncio.shield(self._task)

    async def _run(self, files: Sequence[OpenFile], browsers: Sequence[BrowserProfile]) -> None:
        try:
            await asyncio.to_thread(self._import, files, browsers)
        except HearthError as error:
            self._report.failures.append(str(error))
        except Exception as error:  # only its type is logged, as its message could quote a page
            logger.error("An import failed with %s.", type(error).__name__)
            self._report.failures.append(f"Hearth had an internal error ({type(error).__name__}).")
        for file in files:
            file.content.close()
        self._state = "stopped" if self._state == "stopping" else "done"

    def _import(self, files: Sequence[OpenFile], browsers: Sequence[BrowserProfile]) -> None:
        with closing(import_history(self._profile, files, browsers, self._report)) as batches:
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
