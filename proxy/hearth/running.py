"""Whether a server is running for a profile, and on which port."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from hearth.drafts import write_whole
from hearth.errors import HearthError
from hearth.folders import Folders


@contextmanager
def sole_server(folders: Folders) -> Iterator[Callable[[int], None]]:
    """Yields a way to publish the port. The system frees the lock however the process ends."""
    folders.create()
    try:
        held = _lock(folders).acquire(timeout=0.2)  # `running_port` holds it for an instant
    except Timeout:
        if port := running_port(folders):
            raise HearthError(
                f"Hearth is already running for this profile, on port {port}; "
                "`hearth open` shows it."
            ) from None
        raise HearthError("Another Hearth is using this profile; try again in a moment.") from None
    with held:
        (folders.data / "port").unlink(missing_ok=True)  # a former server's
        yield lambda port: write_whole(folders.data / "port", str(port).encode())


def running_port(folders: Folders) -> int | None:
    if not folders.data.is_dir():
        return None
    try:
        with _lock(folders).acquire(blocking=False):
            return None
    except Timeout:
        with suppress(FileNotFoundError):  # the holder is still starting, or is no server
            return int((folders.data / "port").read_bytes())
        return None


def _lock(folders: Folders) -> FileLock:
    return FileLock(folders.data / "serve.lock")
