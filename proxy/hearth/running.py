"""Whether a server is running for a profile, on which port, and asking it to stop.

The files that say this are empty, so that they can be made on a full disk.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from hearth.errors import HearthError
from hearth.folders import Folders

_STOP_SECONDS = 30


@contextmanager
def sole_server(folders: Folders) -> Iterator[Callable[[int], None]]:
    """Yield a function that publishes the port. The lock is freed however the process ends."""
    folders.create()
    try:
        held = _lock(folders).acquire(timeout=0.2)  # `running_port` holds it for an instant
    except Timeout:
        if port := running_port(folders):
            raise HearthError(
                f"Hearth is already running for this profile, on port {port}; "
                "`hearth open` shows it, and `hearth stop` stops it."
            ) from None
        raise HearthError("Another Hearth is using this profile; try again in a moment.") from None
    with held:
        for stale in folders.data.glob("serving.*"):
            stale.unlink()
        yield lambda port: (folders.data / f"serving.port-{port}").touch(mode=0o600)


def running_port(folders: Folders) -> int | None:
    if not folders.data.is_dir():
        return None
    try:
        with _lock(folders).acquire(blocking=False):
            return None
    except Timeout:  # there is no port while the holder is starting, or if it is not a server
        published = next(folders.data.glob("serving.port-*"), None)
        return int(published.name.partition("-")[2]) if published else None


def stop_server(folders: Folders) -> bool:
    """Ask the server to stop and wait until it has. Returns whether one was running.

    The request is a file, because Windows has no signal that ends another process cleanly.
    """
    if not running_port(folders):
        return False
    _stop_request(folders).touch(mode=0o600)
    deadline = time.monotonic() + _STOP_SECONDS
    while running_port(folders):
        if time.monotonic() > deadline:
            raise HearthError(f"Hearth has not stopped after {_STOP_SECONDS} seconds.")
        time.sleep(0.1)
    return True


def is_asked_to_stop(folders: Folders) -> bool:
    return _stop_request(folders).exists()


def _stop_request(folders: Folders) -> Path:
    return folders.data / "serving.stop"


def _lock(folders: Folders) -> FileLock:
    return FileLock(folders.data / "serve.lock")
