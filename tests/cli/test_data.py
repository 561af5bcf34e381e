import os
import subprocess
import sys
from contextlib import closing

import pytest

from driving import answer_in_terminal, run_hearth
from hearth.actions.importing import import_history
from hearth.importers.importing import Report
from hearth.profile import Profile
from hearth.store import history
from store.filling import damage, fill, root_page

BACKUP = {"HEARTH_BACKUP_PASSPHRASE": "for the backup"}


def refusal(*arguments, env=None):
    done = run_hearth(*arguments, env=env, check=False)
    assert done.returncode
    return done.stderr.splitlines()[-1]


def exported(env=None):
    return sorted(run_hearth("export", env=env).stdout.splitlines())


@pytest.fixture
def filled(profile):
    fill(profile)
    profile.close()
    return profile.folders


def test_the_key_and_the_files_are_left_alone_while_the_server_runs(server):
    assert "Hearth is running" in refusal("rekey")
    assert "Hearth is running" in refusal("uninstall", "--yes")
    assert history.status(server.hearth.profile.db).visits == 0


def test_a_backup_moves_to_another_machine(filled, tmp_path):
    path, elsewhere = tmp_path / "my.backup", {"HEARTH_HOME": str(tmp_path / "elsewhere")}
    assert "set HEARTH_BACKUP_PASSPHRASE" in refusal("backup", path)
    run_hearth("backup", path, env=BACKUP)
    assert "--yes" in refusal("export", path)
    assert "cannot be replaced" in refusal("export", filled.database, "--yes")
    assert "Visits restored: 6" in run_hearth("restore", path, env=BACKUP | elsewhere).stdout
    assert exported(elsewhere) == exported()


def test_a_restore_after_forgetting_everything_names_the_way_on(filled, tmp_path):
    run_hearth("backup", path := tmp_path / "my.backup", env=BACKUP)
    run_hearth("forget", "--everything", "--yes")
    assert "again with --lift" in run_hearth("restore", path, "--yes", env=BACKUP).stderr
    assert "Visits restored: 6" in run_hearth("restore", path, "--lift", env=BACKUP).stdout


def test_a_terminal_is_asked_whether_to_lift_and_only_yes_does(filled, tmp_path):
    run_hearth("backup", path := tmp_path / "my.backup", env=BACKUP)
    run_hearth("forget", "--everything", "--yes")
    declined = answer_in_terminal("", "restore", path, env=BACKUP)
    assert "Bring back what you told Hearth to forget?" in declined.stderr
    assert "cats.example" not in run_hearth("export").stdout
    assert "Visits restored: 6" in answer_in_terminal("y", "restore", path, env=BACKUP).stdout


def test_a_damaged_profile_is_salvaged_without_a_backup(profile):
    fill(profile)
    assert "nothing to salvage" in run_hearth("salvage").stdout
    page = root_page(profile.db, "marks")
    profile.close()
    damage(profile.folders.database, page)
    assert "`hearth salvage`" in refusal("export")
    assert "--yes" in refusal("salvage")
    said = run_hearth("salvage", "--yes").stdout
    assert "Visits restored: 6" in said and "damaged file: the topics that you sealed" in said
    assert any("cats.example/jaguar" in line for line in exported())


def test_a_flipped_bit_in_the_key_file_is_blamed_on_the_key_file(filled):
    (key,) = filled.settings.glob("*.key")
    secret = key.read_bytes()
    key.write_bytes(bytes([secret[0] ^ 1]) + secret[1:])
    assert f"key file is missing or damaged: {key}" in refusal("export")


def test_the_next_command_removes_the_draft_of_a_killed_backup(filled, tmp_path):
    killed_midway = (
        "import os, sys; from hearth.store import maintenance; from hearth.cli import main;"
        "maintenance.check = lambda db: os._exit(9); main()"
    )
    (out := tmp_path / "out").mkdir()
    command = [sys.executable, "-c", killed_midway, "backup", out / "my.backup"]
    assert subprocess.run(command, env=os.environ | BACKUP).returncode == 9
    assert list(out.iterdir())
    assert "not running" in run_hearth("stop").stdout
    assert not list(out.iterdir())


def test_a_passphrase_is_added_and_taken_off(filled):
    before, locked = exported(), {"HEARTH_PASSPHRASE": "a new passphrase"}
    assert "at least 8" in refusal("rekey", "--passphrase", env={"HEARTH_NEW_PASSPHRASE": "short"})
    run_hearth("rekey", "--passphrase", env={"HEARTH_NEW_PASSPHRASE": "a new passphrase"})
    assert not list(filled.settings.glob("*.key"))
    assert "key is in" in run_hearth("rekey", "--no-passphrase", env=locked).stdout
    assert exported() == before


def test_uninstalling_removes_only_what_is_hearths(filled):
    (filled.data / "notes.key").write_text("not Hearth's")
    run_hearth("extension")
    with closing(Profile.open(filled)) as profile:  # an import that is cut short leaves a marker
        next(import_history(profile, [filled.data / "notes.key"], [], Report()))
    assert "--yes" in refusal("uninstall") and filled.database.exists()
    assert "chrome://settings/search" in run_hearth("uninstall", "--yes").stdout
    assert [path.name for path in filled.data.iterdir()] == ["notes.key"]
    (filled.data / "notes.key").unlink()
    run_hearth("uninstall", "--yes")
    assert not filled.data.exists()
