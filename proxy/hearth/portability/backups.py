"""A backup is a copy of the database under a passphrase of its own. Restoring merges one in."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from hearth.drafts import drafted, write_whole
from hearth.errors import HearthError, LockedError
from hearth.folders import Folders
from hearth.learning.intake import Tally, record
from hearth.portability import exporting
from hearth.portability.merging import merge_lines
from hearth.profile import Profile
from hearth.running import sole_server
from hearth.store import (
    Database,
    files,
    keys,
    ledger,
    maintenance,
    marks,
    records,
    rules,
    tombstones,
)
from hearth.store.database import DamagedError
from hearth.store.followed_browsers import FOLLOWED
from hearth.store.keys import KeySource
from hearth.store.preferences import Preference
from hearth.store.skiplist import SKIP_LIST

_SETTINGS = Preference("settings file", str, "")  # only a backup has it

# The browsers are another computer's; the rest arrive as lines.
_NOT_ADOPTED = [one.name for one in (_SETTINGS, FOLLOWED, SKIP_LIST, rules.PHRASES, rules.LISTS)]


def back_up(profile: Profile, path: Path, passphrase: str) -> None:
    """Pairings are left out, or restoring would let a revoked one back in."""
    key = keys.passphrase_key(keys.require_length(passphrase))
    with drafted(path) as draft, closing(profile.db.copy_to(draft, key)) as copy:
        try:
            maintenance.check(copy)
        except DamagedError:
            raise DamagedError(profile.db.path) from None
        records.shut_everyone_out(copy)
        with suppress(FileNotFoundError):
            _SETTINGS.set(copy, profile.folders.config.read_text(encoding="utf-8-sig"))
        maintenance.claim(copy)


@contextmanager
def opened(path: Path, passphrase: str) -> Iterator[Database]:
    """Reads a copy, since opening may bring the format up to date."""
    with ExitStack() as stack:
        scratch = Folders.under(Path(stack.enter_context(TemporaryDirectory(prefix="hearth-"))))
        try:
            if keys.key_source(path) is not KeySource.PASSPHRASE:
                raise DamagedError(path)
            shutil.copyfile(path, scratch.database)
            db = stack.enter_context(closing(keys.open_file(scratch, scratch.database, passphrase)))
            maintenance.check(db)
        except LockedError:
            raise HearthError(f"That passphrase does not open {path}.") from None
        except DamagedError:
            raise HearthError(f"{path} is damaged, or is not a Hearth backup.") from None
        yield db


def restore(
    folders: Folders,
    backup: Database,
    passphrase: str | None,
    agree_to_set_aside: Callable[[str], None],
) -> tuple[Tally, list[Path]]:
    """Returns what was added, and the files set aside whose ledger could not be read."""
    is_first = not folders.database.exists()
    with closing(Profile(folders, _sound_database(folders, passphrase, agree_to_set_aside))) as own:
        if not folders.config.exists():
            write_whole(folders.config, _SETTINGS.get(backup).encode())
        if is_first:  # so nothing is sealed here yet
            for topic, mark in marks.read(backup).items():
                marks.write(own.db, topic, mark)
        tally = Tally()
        # These are newer than the backup, and say what must stay forgotten.
        aside = files.all_aside(folders.database)
        unread = [path for path in aside if not _salvage(own, path, passphrase, tally)]
        _merge(own, backup, tally, attempt=nullcontext)
        return tally, unread


def _sound_database(
    folders: Folders, passphrase: str | None, agree_to_set_aside: Callable[[str], None]
) -> Database:
    try:
        with closing(keys.open_database(folders, passphrase)) as db:
            maintenance.check(db)
    except (DamagedError, LockedError) as error:
        with sole_server(folders):
            agree_to_set_aside(str(error))
            with keys.sole_opener(folders):
                files.set_aside(folders.database)
    return keys.open_database(folders, passphrase)


def _salvage(profile: Profile, path: Path, passphrase: str | None, tally: Tally) -> bool:
    """Merge in all that can still be read. Says whether the ledger was part of that."""
    try:
        wanted = passphrase if keys.key_source(path) is KeySource.PASSPHRASE else None
        with closing(keys.open_file(profile.folders, path, wanted)) as damaged:
            _merge(profile, damaged, tally, lambda: suppress(DamagedError, msgspec.DecodeError))
            ledger.disclosures(damaged)
    except (DamagedError, LockedError):
        return False
    return True


def _merge(
    profile: Profile,
    source: Database,
    tally: Tally,
    attempt: Callable[[], AbstractContextManager[object]],
) -> None:
    """Each attempt is a transaction that may be repeated, so restoring again resumes."""
    for part in exporting.PARTS:
        with attempt():
            tally.skipped.update(merge_lines(profile, list(part(source))))
    with attempt():
        for ids in records.page_ranges(source):
            with attempt():
                record(profile, exporting.visits_in(source, ids), tally)
    with attempt():  # not before, or they would cover some of their own profile's rules
        tombstones.unite(profile.db, source)
    with attempt():
        records.adopt_preferences(profile.db, source, _NOT_ADOPTED)
