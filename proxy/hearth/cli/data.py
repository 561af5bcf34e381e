"""Taking one's data away, changing its key, and leaving."""

import os
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hearth.cli import passphrases
from hearth.cli.common import (
    confirm,
    echo,
    learn_pending,
    note,
    open_profile,
    yes_option,
)
from hearth.errors import HearthError
from hearth.folders import Folders

if TYPE_CHECKING:
    from hearth.profile import Profile

_BACKUP_PASSPHRASE = "HEARTH_BACKUP_PASSPHRASE"
_FAREWELL = """\
Hearth's data, key and settings are gone. To give the browser its search engine back:
  1. Remove the Hearth extension, at chrome://extensions or about:addons.
  2. Choose another default, at chrome://settings/search or about:preferences#search.
The program itself goes with `pipx uninstall hearth-search`, or however you installed it.
The language model stays in the Hugging Face cache, which other programs may share."""

_NEW_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command()
@click.argument("file", required=False, type=_NEW_FILE)
@yes_option
def export(file: Path | None, yes: bool) -> None:
    """Write your profile as JSON Lines, to FILE or standard output.

    It is not encrypted, and holds sealed pages too. `hearth import` reads it back.
    """
    from hearth.drafts import drafted
    from hearth.portability import exporting

    profile = _existing_profile()
    if file is None or str(file) == "-":
        sys.stdout.buffer.writelines(exporting.export(profile.db))
        return
    with drafted(_free(file, profile, yes)) as draft, draft.open("wb") as output:
        output.writelines(exporting.export(profile.db))
    note(f"Wrote {file}. It is not encrypted, and holds sealed pages too.")


@click.command()
@click.argument("file", required=False, type=_NEW_FILE)
@yes_option
def backup(file: Path | None, yes: bool) -> None:
    """Write an encrypted backup that opens on any computer.

    Its passphrase is asked for, or read from HEARTH_BACKUP_PASSPHRASE.
    """
    from hearth.portability import backups

    profile = _existing_profile()
    path = _free(file or Path(time.strftime("hearth-%Y-%m-%d.backup")), profile, yes)
    passphrase = passphrases.ask(_BACKUP_PASSPHRASE, "A passphrase for the backup", is_new=True)
    backups.back_up(profile, path, passphrase)
    note(f"Wrote {path}. Nothing opens it without its passphrase.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@yes_option
def restore(file: Path, yes: bool) -> None:
    """Merge a backup into your profile.

    A profile that is damaged or has lost its key is set aside, never deleted. The backup's
    passphrase is asked for, or read from HEARTH_BACKUP_PASSPHRASE.
    """
    from hearth.portability import backups
    from hearth.profile import Profile
    from hearth.store.keys import open_database

    def agree(problem: str) -> None:
        note(problem)
        if passphrase:
            note("A new profile would be locked by the passphrase that you gave for this one.")
        confirm("Set that profile aside, and restore into a new one?", yes=yes)

    folders = Folders.of_user()
    with backups.opened(file, passphrases.ask(_BACKUP_PASSPHRASE, "The backup's passphrase")) as db:
        passphrase = passphrases.of_profile(folders)
        tally, unread = backups.restore(folders, db, passphrase, agree)
    echo(f"Visits restored: {tally.visits:,}\nBookmarks restored: {tally.bookmarks:,}")
    for reason, count in tally.skipped.most_common():
        echo(f"Left out: {count:,} {reason}")
    for path in unread:
        note(f"{path} is set aside unread, so engines may know more than the ledger shows.")
    with closing(Profile(folders, open_database(folders, passphrase))) as profile:
        learn_pending(profile)


@click.command()
@click.option(
    "--passphrase/--no-passphrase",
    "with_passphrase",
    default=None,
    help="Derive the key from a passphrase, or keep it in the keyring. By default, as now.",
)
def rekey(with_passphrase: bool | None) -> None:
    """Encrypt the profile under a new key.

    A new passphrase is asked for, or read from HEARTH_NEW_PASSPHRASE.
    """
    from hearth.running import running_port, sole_server
    from hearth.store import keys

    folders = _existing_folders()
    if running_port(folders):
        raise HearthError("Hearth is running; stop it before you change the key.")
    with sole_server(folders):
        old, new = passphrases.of_profile(folders), None
        if with_passphrase is None:
            with_passphrase = bool(old or os.environ.get("HEARTH_NEW_PASSPHRASE"))
        if with_passphrase:
            new = passphrases.ask("HEARTH_NEW_PASSPHRASE", "The new passphrase", is_new=True)
        keys.rekey(folders, old, new)
    echo(f"The profile has a new key. {keys.describe_key(folders)}")


@click.command()
@yes_option
def uninstall(yes: bool) -> None:
    """Remove your profile, its key, the settings and the login service."""
    from hearth.running import running_port, sole_server
    from hearth.store import removal
    from hearth.system import service

    folders = Folders.of_user()
    confirm(f"Delete all that Hearth knows, in {folders.data}? This cannot be undone.", yes=yes)
    if service.uninstall():
        deadline = time.monotonic() + 10  # not every manager waits for what it stops
        while running_port(folders) and time.monotonic() < deadline:
            time.sleep(0.1)
    if running_port(folders):
        raise HearthError("Hearth is running; stop it, and uninstall again. No data was removed.")
    with sole_server(folders):
        if not removal.remove_profile(folders):
            note('The keyring would not give up the key; delete "hearth-search" there yourself.')
    removal.remove_folders(folders)
    echo(_FAREWELL)


def _existing_folders() -> Folders:

    folders = Folders.of_user()
    if not folders.database.exists():
        raise HearthError(f"There is no profile in {folders.data} yet.")
    return folders


def _existing_profile() -> "Profile":
    _existing_folders()
    return open_profile()


def _free(file: Path, profile: "Profile", yes: bool) -> Path:
    """The path, once the user has agreed to lose what is there."""
    path = file.resolve()
    if path.exists():
        if not path.is_file() or path.samefile(profile.folders.database):
            raise HearthError(f"{file} cannot be replaced; choose another name.")
        note(f"{file} exists.")
        confirm("Replace it?", yes=yes)
    return path
