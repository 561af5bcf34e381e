"""An import that the user asked for, in the terminal or on the setup page."""

import secrets
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hearth.folders import Folders
from hearth.importers.browsers import BrowserProfile
from hearth.importers.formats import Source
from hearth.importers.importing import Report, import_files
from hearth.profile import Profile

CUT_SHORT = "The last import was cut short. What it stored is kept; import again to finish it."


def import_history(
    profile: Profile, files: Sequence[Source], browsers: Sequence[BrowserProfile], report: Report
) -> Generator[Source, None, None]:
    """Yields the current file between batches, so that the caller can show progress or stop.

    An empty file marks the import as unfinished until the end. Its lock, which the system frees
    however the process ends, tells a running import from one that was cut short.
    """
    for marker in _abandoned_markers(profile.folders):
        _remove(marker)
    marker = profile.folders.data / f"import-{secrets.token_hex(4)}.unfinished"
    with _lock(marker):
        marker.touch(mode=0o600)
        report.failures += [browser.problem for browser in browsers if browser.problem]
        sources = [*files, *(path for browser in browsers for path in browser.files)]
        yield from import_files(profile, sources, report)
        marker.unlink(missing_ok=True)
    _remove(marker)


def was_cut_short(folders: Folders) -> bool:
    """Whether an import ended early, and no other has been started since."""
    return bool(_abandoned_markers(folders))


def _abandoned_markers(folders: Folders) -> list[Path]:
    abandoned = []
    for marker in folders.data.glob("import-*.unfinished"):
        with suppress(Timeout), _lock(marker).acquire(blocking=False):
            if marker.exists():
                abandoned.append(marker)
    return abandoned


def _lock(marker: Path) -> FileLock:
    return FileLock(marker.with_suffix(".lock"), mode=0o600, thread_local=False)


def _remove(marker: Path) -> None:
    marker.unlink(missing_ok=True)
    with suppress(OSError):
        marker.with_suffix(".lock").unlink()
