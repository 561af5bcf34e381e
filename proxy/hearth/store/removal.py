"""Removing a profile. The folders may be shared, so only what Hearth put there goes."""

import shutil
from contextlib import suppress
from pathlib import Path

from hearth.config_file import ConfigFile
from hearth.folders import Folders
from hearth.store import keys, maintenance
from hearth.store.database import DamagedError

_RUNTIME_FILES = (
    "port",
    "serving.*",
    "open.lock",
    "serve.lock",
    "learn.lock",
    "import-*.unfinished",
    "import-*.lock",
)
_EXTENSIONS = ("hearth-chromium", "hearth-firefox")


def remove_profile(folders: Folders) -> bool:
    """Delete the databases, their keys and the settings. False if a locked keyring kept a key."""
    discarded = []
    with keys.sole_opener(folders):
        for database in filter(
            Path.exists, [folders.database, *maintenance.all_aside(folders.database)]
        ):
            salt = None
            with suppress(DamagedError):
                salt = keys.salt_of(database)
            for file in maintenance.with_logs(database):
                file.unlink(missing_ok=True)
            discarded.append(salt is None or keys.discard_key(folders, salt))
    ConfigFile(folders.config).remove()
    for name in _EXTENSIONS:
        with suppress(FileNotFoundError):
            shutil.rmtree(folders.settings / "extension" / name)
        (folders.settings / "extension" / f"{name}.zip").unlink(missing_ok=True)
    return all(discarded)


def remove_folders(folders: Folders) -> None:
    """Remove the lock files, which must not be held, and then each folder that is empty."""
    for pattern in _RUNTIME_FILES:
        for file in folders.data.glob(pattern):
            file.unlink()
    folders.end_pauses()
    own = [folders.settings / "extension", folders.data, folders.settings]
    if folders.data != folders.settings:
        own.append(folders.data.parent)
    for folder in own:
        with suppress(OSError):
            folder.rmdir()
