"""Export, backup and restore, as both the command line and the API offer them."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec

from hearth.drafts import drafted, nameless_until_done, scratch_folder
from hearth.errors import LockedError
from hearth.folders import Folders
from hearth.portability.backups import back_up
from hearth.portability.exporting import export
from hearth.portability.restoring import RestoreReport
from hearth.profile import Profile
from hearth.running import sole_server
from hearth.store import keys, maintenance
from hearth.store.database import DamagedError

_PIECE_BYTES = 1 << 20


def write_export(profile: Profile, path: Path) -> None:
    with drafted(path, note_in=profile.folders.data) as draft, nameless_until_done(draft) as file:
        file.writelines(export(profile.db))


def stream_backup(profile: Profile, passphrase: str) -> Iterator[bytes]:
    with scratch_folder() as scratch:
        back_up(profile, path := scratch / "backup", passphrase)
        with path.open("rb") as file:
            yield from iter(partial(file.read, _PIECE_BYTES), b"")


def open_sound_profile(
    folders: Folders, passphrase: str | None, agree_to_set_aside: Callable[[str], None]
) -> Profile:
    """The user's profile, or a new one once they agree to set aside one that cannot be used."""
    try:
        with closing(keys.open_database(folders, passphrase)) as db:
            maintenance.check(db)
    except (DamagedError, LockedError) as error:
        with sole_server(folders):
            is_damaged = isinstance(error, DamagedError)
            agree_to_set_aside(f"{folders.database} is damaged." if is_damaged else str(error))
            with keys.sole_opener(folders):
                maintenance.set_aside(folders.database)
    return Profile(folders, keys.open_database(folders, passphrase))


def describe_restore(report: RestoreReport) -> list[str]:
    """What a restore did, as lines for the user."""
    added, settings = report.added, report.settings
    return [
        f"Visits restored: {added.visits:,}",
        f"Bookmarks restored: {added.bookmarks:,}",
        *(f"Left out: {count:,} {reason}" for reason, count in (+added.skipped).most_common()),
        *(f"Setting restored: {_setting(*pair)}" for pair in settings.taken.items()),
        *(
            f"Setting left as it is here, although the backup has {_setting(*pair)}"
            for pair in settings.differing.items()
        ),
        *filter(None, [settings.problem]),
        *(f"Could not be read from the damaged file: {part}" for part in report.lost),
        *(
            f"The ledger in {path} could not be read, so engines may know more than Hearth shows."
            for path in report.unread
        ),
    ]


def _setting(name: str, value: object) -> str:
    return f"{name} = {msgspec.json.encode(value).decode()}"
