"""The files in release-0.1/ were written by that release, and never change.

Its profile is tests/store/format-1.db.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

from driving import run_hearth
from hearth.config_file import ConfigFile
from hearth.profile import Profile
from hearth.search.sources import ENGINE_KEYS
from hearth.store import ledger, maintenance
from store.filling import ENGINE_KEY, WILDLIFE

FILES = Path(__file__).with_name("release-0.1")


def is_within(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return all(is_within(value, new.get(name)) for name, value in old.items())
    return old == new


def lines_missing_now():
    """The lines of the old export that today's does not have. Today's may add fields."""
    now = [json.loads(line) for line in run_hearth("export").stdout.splitlines()]
    then = map(json.loads, (FILES / "export.jsonl").read_bytes().splitlines()[1:])
    return [old for old in then if not any(is_within(old, new) for new in now)]


def test_its_settings_are_read_and_edited(tmp_path):
    file = ConfigFile(shutil.copyfile(FILES / "config.toml", tmp_path / "config.toml"))
    config = file.update({"network.port": 8701})
    assert (config.network.socks, config.privacy.threshold) == ("socks5://127.0.0.1:9050", 0.2)
    assert (config.engines[0].url, len(config.engines)) == ("http://127.0.0.1:8888", 6)
    assert file.path.read_text() == (FILES / "config.toml").read_text().replace("8700", "8701")


def test_its_backup_is_restored(model):
    run_hearth("restore", FILES / "profile.backup", env={"HEARTH_BACKUP_PASSPHRASE": "release 0.1"})
    assert lines_missing_now() == []
    with closing(Profile.open()) as profile:
        maintenance.check(profile.db)
        assert ledger.told(profile.db, "duckduckgo") == {WILDLIFE: 1.0}
        assert ENGINE_KEYS.get(profile.db) == {"brave": ENGINE_KEY}
        assert profile.config.path.read_text() == (FILES / "config.toml").read_text()


def test_its_export_is_imported(folders):
    run_hearth("import", FILES / "export.jsonl")
    assert lines_missing_now() == []
