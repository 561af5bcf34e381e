"""A backup is a copy of the database, with the settings, under a passphrase of its own."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO

from hearth.drafts import drafted, scratch_folder
from hearth.errors import HearthError, LockedError
from hearth.folders import Folders
from hearth.profile import Profile
from hearth.store import Database, keys, maintenance, replacing
from hearth.store.database import DamagedError
from hearth.store.keys import KeySource
from hearth.store.preferences import Preference

SETTINGS_FILE = Preference("settings file", str, "")  # only backups have it


def back_up(profile: Profile, path: Path, passphrase: str) -> None:
    key = keys.passphrase_key(keys.require_length(passphrase))
    with (
        drafted(path, note_in=profile.folders.data) as draft,
        closing(profile.db.copy_to(draft, key)) as copy,
    ):
        try:
            maintenance.check(copy)
        except DamagedError:
            raise DamagedError(profile.db.path) from None
        replacing.remove_access(copy)
        SETTINGS_FILE.set(copy, profile.config.last_valid_text())
        maintenance.claim(copy)


@contextmanager
def opened(file: IO[bytes], name: str, passphrase: str) -> Iterator[Database]:
    """Open and check a scratch copy, because upgrading and restoring both change the file."""
    with ExitStack() as stack:
        scratch = Folders.under(stack.enter_context(scratch_folder()))
        with scratch.database.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        try:
            if keys.key_source(scratch.database) is not KeySource.PASSPHRASE:
                raise DamagedError(scratch.database)
            db = stack.enter_context(closing(keys.open_file(scratch, scratch.database, passphrase)))
            maintenance.check(db)
        except LockedError:
            raise HearthError(f"That passphrase does not open {name}.") from None
        except DamagedError:
            raise HearthError(f"{name} is damaged, or is not a Hearth backup.") from None
        yield db
