"""Upgrading a format 1 profile that holds a page's twins."""

import shutil
import sys
from contextlib import closing

import pytest

from hearth.learning.intake import record
from hearth.profile import Profile
from hearth.store import maintenance, migrations, opinions
from hearth.store.tombstones import Tombstones
from hearth.text.urls import literal_key, site_of
from hearth.visit import Visit, moment
from store.filling import BIRDS, learn, tables_with
from store.frozen import PASSPHRASE, fixture

VIDEO = "https://www.youtube.com/watch?v=Qq1Ww2Ee3Rr"
SHORT, MOBILE = "https://youtu.be/Qq1Ww2Ee3Rr", f"{VIDEO}&t=40s".replace("www", "m")
KEY = literal_key(VIDEO)


@pytest.fixture
def upgraded(folders, monkeypatch):
    """Takes a function that writes to the format 1 file, and gives the upgraded profile."""
    opened = []

    def upgrade(plant):
        shutil.copyfile(fixture(1), folders.database)
        with monkeypatch.context() as patched:
            patched.setattr(migrations, "FORMATS", migrations.FORMATS[:1])
            with closing(Profile.open(folders, PASSPHRASE)) as old:
                plant(old.db)
        opened.append(Profile.open(folders, PASSPHRASE))
        maintenance.check(opened[0].db)
        return opened[0]

    yield upgrade
    opened[0].close()


def page(db, url, *times, title="", text="", topic=None, bookmarked_at=None):
    page_id = db.value(
        """INSERT INTO pages (key, url, site, title, added_at, bookmarked_at)
           VALUES (?, ?, ?, ?, 1, ?) RETURNING id""",
        *(literal_key(url), url, site_of(url), title, bookmarked_at),
    )
    for at in times:
        db.run("INSERT INTO visits (page_id, at, seconds) VALUES (?, ?2, ?2)", page_id, at)
    if text:
        db.run("INSERT INTO page_texts VALUES (?, ?)", page_id, text)
    db.run("INSERT INTO filings VALUES (?, 1, 'old', ?, 1, 1)", page_id, topic)
    db.run("INSERT INTO page_terms (rowid, title, text) VALUES (?, ?, ?)", page_id, title, text)


def rate(db, url, rating, note, at):
    about = literal_key(url), site_of(url), url
    db.run("INSERT INTO opinions VALUES (?, ?, ?, ?, ?, ?)", *about, rating, note, at)


def visits_to(db, key):
    return db.rows(
        "SELECT at, seconds FROM visits JOIN pages ON id = page_id WHERE key = ? ORDER BY at", key
    )


def test_twins_become_one_page_with_all_that_each_had(upgraded):
    def plant(db):
        page(db, SHORT, 100, 200, title="Truing a wheel", topic=BIRDS, bookmarked_at=50)
        page(db, VIDEO, 200, 300, text="Spokes", topic="Transport")
        page(db, MOBILE, 302.25, 303.000001, text="Spokes and rims")
        page(db, "https://www.google.com/goto?url=CAESzqxhop", 99)
        rate(db, SHORT, 2, "Long.", 10)
        rate(db, MOBILE, 5, "Clear.", 20)
        db.run("UPDATE image_verdicts SET key = ?", literal_key(SHORT))

    profile = upgraded(plant)
    db = profile.db
    assert db.rows(
        """SELECT url, title, text, bookmarked_at FROM pages JOIN page_texts ON page_id = id
           WHERE url LIKE '%youtu%'"""
    ) == [(VIDEO, "Truing a wheel", "Spokes and rims", 50)]
    assert visits_to(db, KEY) == [(100, 100), (200, 200), (300, 302.25), (303.000001, 303.000001)]
    assert opinions.find(db, "youtube.com", KEY)[3:5] == (5, "Clear. Long.")
    assert db.column("SELECT key FROM image_verdicts") == [KEY]
    assert tables_with(db, "zqxhop") == set()
    learn(profile)
    filed = db.value("SELECT topic FROM filings JOIN pages ON id = page_id WHERE key = ?", KEY)
    assert filed == BIRDS and profile.policy().is_sealed(BIRDS)


@pytest.mark.parametrize(("kind", "name"), [("page", KEY), ("site", "youtube.com")])
def test_twins_of_what_was_forgotten_go_unless_they_were_visited_since(upgraded, kind, name):
    def plant(db):
        Tombstones(db).add(kind, [name], 0, 500)
        page(db, SHORT, 100, title="zqxwarbl", bookmarked_at=100)
        page(db, MOBILE, 200, 900)
        rate(db, SHORT, 2, "zqxwarbl", 100)

    db = upgraded(plant).db
    assert visits_to(db, KEY) == [(900, 900)]
    assert tables_with(db, "zqxwarbl") == set()


def test_a_twin_that_was_forgotten_under_its_old_key_stays_out(upgraded):
    profile = upgraded(lambda db: Tombstones(db).add("page", [literal_key(SHORT)], 0, 500))
    tally = record(profile, [Visit(SHORT, visited_at=moment(100))])
    assert tally.skipped == {"forgotten earlier": 1}


def test_each_long_part_of_the_upgrade_shows_on_a_terminal(upgraded, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    upgraded(lambda db: [page(db, url, 100) for url in (VIDEO, SHORT)])
    shown = capsys.readouterr().err
    for part in ("Upgrading", "Reading", "Merging", "Indexing", "Removing"):
        assert part in shown
