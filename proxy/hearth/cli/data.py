"""Export, backup, restore, changing the key, and uninstalling."""

import os
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hearth.cli.opening import ask_passphrase, learn_pending, open_profile, passphrase_of
from hearth.cli.options import yes_option
from hearth.cli.output import confirm, echo, note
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
    from hearth.actions.portability import write_export
    from hearth.portability import exporting

    profile = _existing_profile()
    if file is None or str(file) == "-":
        sys.stdout.buffer.writelines(exporting.export(profile.db))
        return
    write_export(profile, _output_path(file, profile, yes))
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
    path = _output_path(file or Path(time.strftime("hearth-%Y-%m-%d.backup")), profile, yes)
    passphrase = ask_passphrase(_BACKUP_PASSPHRASE, "A passphrase for the backup", is_new=True)
    backups.back_up(profile, path, passphrase)
    note(f"Wrote {path}. Nothing opens it without its passphrase.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--lift", is_flag=True, help="Also bring back what you told Hearth to forget.")
@yes_option
def restore(file: Path, lift: bool, yes: bool) -> None:
    """Restore a backup into your profile.

    An empty profile becomes an exact copy of the backup; into any other, the backup is merged.
    A profile that is damaged or has lost its key is set aside, never deleted. The backup's
    passphrase is asked for, or read from HEARTH_BACKUP_PASSPHRASE.
    """
    from hearth.actions.portability import describe_restore
    from hearth.portability import backups, restoring

    secret = ask_passphrase(_BACKUP_PASSPHRASE, "The backup's passphrase")
    with file.open("rb") as content, backups.opened(content, str(file), secret) as db:
        passphrase = passphrase_of(Folders.of_user())
        profile = _sound_profile(passphrase, yes)
        report = restoring.restore(profile, db, passphrase, lift=lift)
        echo("\n".join(describe_restore(report)))
        if report.forgotten and not lift:
            if yes or not sys.stdin.isatty():
                note("To bring back what you told Hearth to forget, restore again with --lift.")
            elif click.confirm("Bring back what you told Hearth to forget?", err=True):
                report = restoring.restore(profile, db, passphrase, lift=True)
                echo("\n".join(describe_restore(report)))
    learn_pending(profile)


@click.command()
@yes_option
def salvage(yes: bool) -> None:
    """Rescue what is still readable in a damaged profile.

    The damaged file is set aside, never deleted, and its readable parts go into a new profile.
    If you have a backup, `hearth restore` does the same and then adds the backup.
    """
    from hearth.actions.portability import describe_restore
    from hearth.portability import restoring

    passphrase = passphrase_of(_existing_folders())
    profile = _sound_profile(passphrase, yes)
    if not restoring.awaiting_salvage(profile):
        echo("The profile is not damaged, so there is nothing to salvage.")
        return
    echo("\n".join(describe_restore(restoring.salvage(profile, passphrase))))
    learn_pending(profile)


@click.command()
@click.option(
    "--passphrase/--no-passphrase",
    "with_passphrase",
    default=None,
    help="Derive the key from a passphrase, or keep it in the keyring. Default: unchanged.",
)
def rekey(with_passphrase: bool | None) -> None:
    """Encrypt the profile under a new key.

    A new passphrase is asked for, or read from HEARTH_NEW_PASSPHRASE.
    """
    from hearth.running import running_port, sole_server
    from hearth.store import keys

    folders = _existing_folders()
    if running_port(folders):
        raise HearthError("Hearth is running; run `hearth stop` before you change the key.")
    with sole_server(folders):
        old, new = passphrase_of(folders), None
        if with_passphrase is None:
            with_passphrase = bool(old or os.environ.get("HEARTH_NEW_PASSPHRASE"))
        if with_passphrase:
            new = ask_passphrase("HEARTH_NEW_PASSPHRASE", "The new passphrase", is_new=True)
        keys.rekey(folders, old, new)
    echo(f"The profile has a new key. {keys.describe_key(folders)}")


@click.command()
@yes_option
def uninstall(yes: bool) -> None:
    """Remove your profile, key, settings and login service."""
    from hearth.running import running_port, sole_server, stop_server
    from hearth.store import removal
    from hearth.system import service

    folders = Folders.of_user()
    confirm(f"Delete all that Hearth knows, in {folders.data}? This cannot be undone.", yes=yes)
    if service.uninstall():
        stop_server(folders)  # not every service manager stops what it started
    if running_port(folders):
        raise HearthError("Hearth is running; run `hearth stop` first. No data was removed.")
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


def _sound_profile(passphrase: str | None, yes: bool) -> "Profile":
    from hearth.actions.portability import open_sound_profile

    def agree(problem: str) -> None:
        note(problem)
        if passphrase:
            note("A new profile would be locked by the passphrase that you gave for this one.")
        confirm("Set that profile aside, and start a new one?", yes=yes)

    profile = open_sound_profile(Folders.of_user(), passphrase, agree)
    click.get_current_context().call_on_close(profile.close)
    return profile


def _output_path(file: Path, profile: "Profile", yes: bool) -> Path:
    """Resolve the path, and ask before an existing file is replaced."""
    path = file.resolve()
    if path.exists():
        if not path.is_file() or path.samefile(profile.folders.database):
            raise HearthError(f"{file} cannot be replaced; choose another name.")
        note(f"{file} exists.")
        confirm("Replace it?", yes=yes)
    return path
