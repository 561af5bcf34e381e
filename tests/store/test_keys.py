import os
import subprocess
import sys
import threading
from contextlib import closing

import keyring
import pytest

from driving import run_hearth
from hearth.errors import HearthError, LockedError
from hearth.store import keys, ledger
from hearth.store.keys import KeySource, open_database
from store.keyrings import fake_keyring

TOLD = {"Science": 1.0}


@pytest.fixture
def ring():
    with fake_keyring() as ring:
        yield ring


def create(folders, passphrase=None):
    with closing(open_database(folders, passphrase)) as db:
        ledger.charge(db, "engine", TOLD)


def is_whole(folders, passphrase=None):
    with closing(open_database(folders, passphrase)) as db:
        return ledger.told(db, "engine") == TOLD


def files_in(folders):
    return {path.name: path.read_bytes() for path in folders.data.iterdir()}


def test_the_keyring_is_preferred_to_a_file(folders, ring):
    create(folders)
    assert len(ring.held) == 1 and not list(folders.settings.glob("*.key"))
    assert "system keyring" in keys.describe_key(folders)
    assert is_whole(folders)


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_without_a_keyring_the_key_and_the_database_are_the_owners_alone(folders):
    create(folders)
    (key_file,) = folders.settings.glob("*.key")
    assert str(key_file) in keys.describe_key(folders)
    assert {path.stat().st_mode & 0o777 for path in (key_file, folders.database)} == {0o600}


@pytest.mark.parametrize(
    "error", [keyring.errors.KeyringLocked(), keyring.errors.InitError(), OSError("no bus")]
)
def test_a_keyring_that_fails_never_leads_to_a_new_key(folders, ring, error):
    create(folders)
    before = files_in(folders), dict(ring.held)
    ring.error = error
    with pytest.raises(LockedError, match="keyring"):
        open_database(folders, None)
    assert (files_in(folders), ring.held) == before
    ring.unlock()
    assert is_whole(folders)


def test_a_keyring_that_appears_later_is_found(folders, ring, monkeypatch):
    create(folders)
    keyring.set_keyring(keyring.backends.fail.Keyring())
    monkeypatch.setattr(keyring.core, "load_env", lambda: ring)
    with pytest.raises(LockedError):
        open_database(folders, None)
    assert is_whole(folders)


@pytest.mark.parametrize(
    ("made_with", "opened_with", "cause"),
    [
        ("the right one", "the wrong one", "That passphrase does not open"),
        ("the right one", None, "set HEARTH_PASSPHRASE"),
        (None, "an unwanted one", "has no passphrase"),
    ],
)
def test_a_wrong_passphrase_changes_nothing(folders, made_with, opened_with, cause):
    create(folders, made_with)
    before = files_in(folders)
    with pytest.raises(LockedError, match=cause):
        open_database(folders, opened_with)
    assert files_in(folders) == before


@pytest.mark.parametrize("spoil", [os.unlink, lambda path: path.write_bytes(b"short")])
def test_a_lost_key_file_is_named(folders, spoil):
    create(folders)
    spoil(*folders.settings.glob("*.key"))
    with pytest.raises(LockedError, match="key file is missing or damaged"):
        open_database(folders, None)


def test_an_accent_may_be_typed_either_way(folders):
    create(folders, "caf\N{LATIN SMALL LETTER E WITH ACUTE} au lait")
    assert is_whole(folders, "cafe\N{COMBINING ACUTE ACCENT} au lait")


def test_those_who_start_at_once_share_one_profile(folders):
    starters = [threading.Thread(target=create, args=[folders]) for _ in range(4)]
    for starter in starters:
        starter.start()
    for starter in starters:
        starter.join()
    assert is_whole(folders) and len(list(folders.settings.glob("*.key"))) == 1


def test_asking_where_the_key_is_keeps_the_files_locks(profile):
    """Without them, a command that ends would delete the log that the server is writing to."""
    keys.describe_key(profile.folders)
    run_hearth("token")
    ledger.charge(profile.db, "engine", TOLD)
    assert '"topic":"Science"' in run_hearth("export").stdout


def test_rekeying_goes_to_and_from_a_passphrase_and_drops_each_old_key(folders, ring):
    create(folders)
    first = dict(ring.held)
    keys.rekey(folders, None, None)
    assert len(ring.held) == 1 and ring.held != first and is_whole(folders)
    keys.rekey(folders, None, "a passphrase")
    assert not ring.held and is_whole(folders, "a passphrase")
    keys.rekey(folders, "a passphrase", None)
    assert keys.key_source(folders.database) is KeySource.KEYRING and is_whole(folders)


def test_rekeying_waits_for_no_other_user_of_the_file(folders):
    create(folders)
    with closing(open_database(folders, None)), pytest.raises(HearthError, match="Another Hearth"):
        keys.rekey(folders, None, "a passphrase")
    assert is_whole(folders)


@pytest.mark.parametrize(
    "step", ["database.Database.copy_to", "maintenance.Path.replace", "keys.discard_key"]
)
def test_a_crash_while_rekeying_leaves_a_profile_that_opens(folders, step):
    create(folders)
    crash = f"""
import os
from hearth.folders import Folders
from hearth.store import database, keys, maintenance
{step} = lambda *_: os._exit(9)
keys.rekey(Folders.of_user(), None, "a passphrase")
"""
    assert subprocess.run([sys.executable, "-c", crash]).returncode == 9
    assert is_whole(folders, "a passphrase" if step == "keys.discard_key" else None)
    assert not list(folders.data.glob("*draft*"))
