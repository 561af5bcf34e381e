"""Files that exist only for a while: drafts that replace a file atomically, and scratch folders.

A process that is killed cannot clean up after itself, so every command starts with `sweep`.
"""

import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_SCRATCH_PREFIX = "hearth-scratch-"
_NOTE = "draft-of"


def write_whole(path: Path, content: bytes) -> None:
    with drafted(path) as draft:
        draft.write_bytes(content)


@contextmanager
def drafted(path: Path, *, note_in: Path | None = None) -> Iterator[Path]:
    """Yield an empty, owner-only file that replaces `path` if the block succeeds.

    A crash leaves either the old file or the new one. With `note_in`, the draft is noted in that
    folder, so that `sweep` finds it after a kill.
    """
    with ExitStack() as cleanup:
        if note_in:
            with suppress(OSError):  # a full disk must not prevent writing to another one
                note = cleanup.enter_context(scratch_folder(note_in)) / _NOTE
                note.write_bytes(bytes(path.absolute()))
        try:
            descriptor, name = tempfile.mkstemp(".draft", f".{path.name}.", path.parent)
            cleanup.callback(_remove_matching, path.parent, glob.escape(Path(name).name) + "*")
            os.close(descriptor)
            yield (draft := Path(name))
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)
            _sync_folder(path.parent)
        except OSError as error:
            error.filename = str(path)  # the draft's name would mean nothing to the user
            raise


@contextmanager
def nameless_until_done(draft: Path) -> Iterator[BinaryIO]:
    """Open a draft for writing. On Linux its content has no name, so a kill leaves none of it."""
    try:
        descriptor = os.open(draft.parent, getattr(os, "O_TMPFILE", 0) | os.O_WRONLY, 0o600)
    except OSError:  # this system or file system has no nameless files
        descriptor = None
    with os.fdopen(descriptor, "wb") if descriptor else draft.open("wb") as file:
        yield file
        if descriptor:
            file.flush()
            os.fsync(descriptor)
            draft.unlink()
            # Python follows the link in /proc only when it is also given a descriptor.
            os.link(f"/proc/self/fd/{descriptor}", draft, src_dir_fd=descriptor)


def discard_drafts(path: Path) -> None:
    """Remove every draft of a file, with the logs that SQLite may have kept beside it."""
    _remove_matching(path.parent, f".{glob.escape(path.name)}.*draft*")


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield an owner-only temporary folder, which the next command removes if this one cannot."""
    from filelock import FileLock

    with (
        tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=parent) as folder,
        FileLock(Path(folder, "lock")),
    ):
        files = Path(folder, "files")  # made only now, so no sweep sees the folder unlocked
        files.mkdir(mode=0o700)
        try:
            yield files
        finally:
            shutil.rmtree(files, ignore_errors=True)


def sweep(notes: Path) -> None:
    """Remove the scratch folders of dead processes, and the drafts that they noted in `notes`."""
    for find_parent in (lambda: notes, tempfile.gettempdir):
        with suppress(OSError):  # with a full disk, Python finds no temporary folder
            for files in Path(find_parent()).glob(f"{_SCRATCH_PREFIX}*/files"):
                with suppress(OSError):  # includes the timeout on a living process's lock
                    _remove_abandoned(files)
    with suppress(OSError):
        _remove_copies_left_by_0_1()


def _remove_copies_left_by_0_1() -> None:
    """In release 0.1, a killed import left a readable copy of the browser's history."""
    copies = {"upload", "history", "history-wal", "history-shm", "history-journal"}
    for folder in Path(tempfile.gettempdir()).glob("hearth-????????"):
        with suppress(OSError):
            files = list(folder.iterdir())
            if files and all(file.name in copies and file.is_file() for file in files):
                shutil.rmtree(folder)


def _remove_abandoned(files: Path) -> None:
    from filelock import FileLock

    if os.name == "posix" and files.parent.lstat().st_uid != os.getuid():
        return
    with FileLock(files.with_name("lock"), blocking=False):
        if (note := files / _NOTE).exists() and (noted := note.read_bytes()):
            discard_drafts(Path(os.fsdecode(noted)))
    shutil.rmtree(files.parent)


def _remove_matching(folder: Path, pattern: str) -> None:
    for file in folder.glob(pattern):
        file.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut. Windows cannot open a folder, and does not need to."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
