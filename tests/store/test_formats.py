import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from hearth.errors import StorageError
from hearth.portability.exporting import export
from hearth.profile import Profile
from hearth.rules import bangs
from hearth.search.sources import ENGINE_KEYS
from hearth.store import formats, history, ledger, maintenance, migrations, pairings
from hearth.store.tombstones import Tombstones
from histories import pages_with
from store.filling import BIRDS, ENGINE_KEY, WILDLIFE, contents, fill, learn
from store.frozen import PASSPHRASE, fixture

SCHEMA = "SELECT type, name, tbl_name FROM sqlite_schema ORDER BY name"
COLUMNS = """SELECT tables.name, columns.* FROM sqlite_schema AS tables
             JOIN pragma_table_info(tables.name) AS columns ORDER BY 1, 2"""


@pytest.fixture
def first(folders):
    shutil.copyfile(fixture(1), folders.database)
    with closing(Profile.open(folders, PASSPHRASE)) as profile:
        yield profile


def test_format_1_opens_whole(first):
    db = first.db
    maintenance.check(db)
    empty = {table for table, rows in contents(db).items() if not rows}
    assert empty == {"front_ends", "site_topics", "impressions", "result_sites"}
    assert history.status(db)[:2] == (6, 6)
    assert [page.title for page in pages_with(db, "caiman")] == ["The jaguar in the wild"]
    assert ledger.told(db, "duckduckgo") == {WILDLIFE: 1.0}
    assert first.policy().is_sealed(BIRDS)
    assert Tombstones(db).cover("site", ["gone.example"], 1)
    assert ENGINE_KEYS.get(db) == {"brave": ENGINE_KEY}
    assert bangs.redirect_for(db, "!zoo owls") == "https://zoo.example/find?q=owls"
    assert len(pairings.read(db)) == 1
    assert "Léopards 🐆" in b"".join(export(db)).decode()
    learn(first)
    assert history.pending(db) == 0


@pytest.mark.parametrize("number", range(1, len(migrations.FORMATS) + 1))
def test_each_format_becomes_what_a_new_profile_is(folders, tmp_path, number):
    shutil.copyfile(fixture(number), folders.database)
    with (
        closing(Profile.open(folders, PASSPHRASE)) as old,
        closing(Profile.open(folders.under(tmp_path / "new"))) as new,
    ):
        maintenance.check(old.db)
        assert ledger.told(old.db, "duckduckgo") == {WILDLIFE: 1.0}
        for listing in (SCHEMA, COLUMNS):
            assert old.db.rows(listing) == new.db.rows(listing)


@pytest.fixture
def add_format(monkeypatch, tmp_path):
    def add(steps):
        script = tmp_path / f"{len(migrations.FORMATS) + 1}.sql"
        script.write_text(steps)
        monkeypatch.setattr(migrations, "FORMATS", [*migrations.FORMATS, script])

    return add


@pytest.fixture
def before(profile):
    fill(profile)
    held = contents(profile.db)
    profile.close()
    return held


def test_a_migration_runs_once_and_keeps_all(folders, before, add_format):
    add_format("CREATE TABLE later (number); INSERT INTO later VALUES (1); -- no line end")
    for _ in range(2):
        with closing(Profile.open(folders)) as profile:
            assert contents(profile.db) == before | {"later": [(1,)]}


def test_a_failing_migration_leaves_the_old_format_whole(folders, before, add_format, monkeypatch):
    released = migrations.FORMATS
    add_format("DELETE FROM visits;")
    add_format("DROP TABLE ledger; INSERT INTO nowhere VALUES (1);")
    with pytest.raises(StorageError, match=r"could not be brought up to date .* left as it is"):
        Profile.open(folders)
    monkeypatch.setattr(migrations, "FORMATS", released)
    with closing(Profile.open(folders)) as profile:
        assert contents(profile.db) == before


STEP = """
import os, signal
from hearth.store.migrations import with_progress

def upgrade(db):
    for page_id, title in with_progress(db.rows("SELECT id, title FROM pages"), "Shouting"):
        db.run("UPDATE pages SET loud = ? WHERE id = ?", title.upper(), page_id)
    if os.environ.get("DIE"):
        os.kill(os.getpid(), signal.SIGKILL)
"""
OPEN_WITH_STEP = """
import sys
from pathlib import Path
from hearth.profile import Profile
from hearth.store import formats, migrations

formats.__path__.append(str(Path(sys.argv[1]).parent))
migrations.FORMATS.append(Path(sys.argv[1]))
Profile.open()
"""


def test_a_python_step_shows_progress_and_survives_a_kill(
    folders, before, add_format, monkeypatch, tmp_path, capsys
):
    (tmp_path / "shout.py").write_text(STEP)
    released = migrations.FORMATS
    add_format(
        "ALTER TABLE pages ADD loud DEFAULT ';';\n-- python: shout\n"
        "CREATE TABLE later AS SELECT title, loud FROM pages;"
    )
    with monkeypatch.context() as killed:
        killed.setenv("DIE", "1")
        done = subprocess.run([sys.executable, "-c", OPEN_WITH_STEP, migrations.FORMATS[-1]])
        assert done.returncode == -signal.SIGKILL
        killed.setattr(migrations, "FORMATS", released)
        with closing(Profile.open(folders)) as profile:
            assert contents(profile.db) == before

    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(tmp_path)])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with closing(Profile.open(folders)) as profile:
        rows = profile.db.rows("SELECT * FROM later")
    assert rows
    assert all(loud == title.upper() for title, loud in rows)
    assert "Shouting" in capsys.readouterr().err


def test_a_newer_format_is_refused_untouched(profile):
    profile.db.run(f"PRAGMA user_version = {len(migrations.FORMATS) + 1}")
    profile.close()
    before = profile.folders.database.read_bytes()
    with pytest.raises(StorageError, match="newer Hearth"):
        Profile.open(profile.folders)
    assert profile.folders.database.read_bytes() == before
