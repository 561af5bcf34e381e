import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from hearth.errors import HearthError
from hearth.importers.formats import OpenFile, SkippedRecord, read
from hearth.visit import Visit

START = datetime(2026, 12, 1, tzinfo=UTC)
UNIX = int(START.timestamp())
SEARCH = "https://www.google.com/search?q=otters"
A, B, C = (f"https://{name}.example/" for name in "abc")
REDIRECT = SkippedRecord("redirects and frames")
WHOLE, FIRST, LAST = 0x30000000, 0x10000000, -0x60000000  # places in a Chromium redirect chain


def at(second):
    return START + timedelta(seconds=second)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my données #1"


@pytest.fixture
def db(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("PRAGMA synchronous = OFF")
        yield connection


def chromium(db, *loads):
    """Each load is (url, transition, source), and the nth happens at second n."""
    db.executescript("""
        CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title);
        CREATE TABLE visits (id INTEGER PRIMARY KEY, url, visit_time, transition, from_visit);
    """)
    for n, (url, transition, source) in enumerate(loads, start=1):
        time = (UNIX + n + 11_644_473_600) * 10**6
        db.execute("INSERT INTO urls VALUES (?, ?, '')", (n, url))
        db.execute("INSERT INTO visits VALUES (?, ?, ?, ?, ?)", (n, n, time, transition, source))


def firefox(db, *loads):
    db.executescript("""
        CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title);
        CREATE TABLE moz_historyvisits
            (id INTEGER PRIMARY KEY, place_id, visit_date, visit_type, from_visit);
        CREATE TABLE moz_bookmarks (type, fk, title, dateAdded);
    """)
    for n, (url, kind, source) in enumerate(loads, start=1):
        row = (n, n, (UNIX + n) * 10**6, kind, source)
        db.execute("INSERT INTO moz_places VALUES (?, ?, NULL)", (n, url))
        db.execute("INSERT INTO moz_historyvisits VALUES (?, ?, ?, ?, ?)", row)


CHAINS = [
    (chromium, [(SEARCH, WHOLE | 5, 0), (A, FIRST, 1), (B, LAST, 2), (C, WHOLE, 3)]),
    (firefox, [(SEARCH, 2, 0), (A, 1, 1), (B, 5, 2), (C, 1, 3)]),
    (firefox, [(SEARCH, 2, 0), (f"https://www.google.com/url?q={B}", 1, 1), (B, 1, 2), (C, 1, 3)]),
]


@pytest.mark.parametrize(("build", "loads"), CHAINS)
def test_referrer_and_query_pass_through_redirects(db, path, build, loads):
    build(db, *loads)
    result = Visit(B, visited_at=at(3), referrer=SEARCH, query="otters")
    onward = Visit(C, visited_at=at(4), referrer=B)
    assert list(read(path)) == [Visit(SEARCH, visited_at=at(1)), REDIRECT, result, onward]
    assert list(read(path, since=at(3))) == [result, onward]


@pytest.mark.parametrize(
    ("build", "load", "reason"),
    [
        (chromium, (A, WHOLE | 3, 0), "redirects and frames"),
        (chromium, (A, WHOLE | 10, 0), "redirects and frames"),
        (chromium, (A, WHOLE | 8, 0), "reloads"),
        (chromium, (None, WHOLE, 0), "records without an address"),
        (chromium, (b"\xff", WHOLE, 0), "damaged records"),
        (firefox, (A, 8, 0), "redirects and frames"),
        (firefox, (A, 7, 0), "downloads"),
        (firefox, (A, 9, 0), "reloads"),
    ],
)
def test_loads_that_are_not_visits(db, path, build, load, reason):
    build(db, load)
    assert list(read(path)) == [SkippedRecord(reason)]


def test_a_redirect_loop_ends(db, path):
    chromium(db, (A, FIRST, 1), (B, LAST, 1))
    assert list(read(path)) == [REDIRECT, Visit(B, visited_at=at(2))]


def test_chromium_keywords_new_tabs_and_time_on_page(db, path):
    chromium(db, (A, WHOLE, 0), (B, WHOLE, 0), (C, WHOLE, 0))
    db.executescript(f"""
        ALTER TABLE visits ADD opener_visit;
        ALTER TABLE visits ADD external_referrer_url;
        ALTER TABLE visits ADD visit_duration DEFAULT 90000000;
        UPDATE visits SET opener_visit = 1 WHERE id = 2;
        UPDATE visits SET external_referrer_url = '{SEARCH}' WHERE id = 3;
        CREATE TABLE keyword_search_terms (url_id, term);
        INSERT INTO keyword_search_terms VALUES (1, 'voles'), (1, 'voles');
        CREATE TABLE context_annotations (visit_id, total_foreground_duration);
        INSERT INTO context_annotations VALUES (1, -1000000), (2, 2500000), (3, 0);
    """)
    found = [(visit.referrer, visit.query, visit.seconds) for visit in read(path)]
    assert found == [(None, "voles", 90), (A, "voles", 2.5), (SEARCH, "otters", None)]


def test_firefox_time_on_page_and_tagged_bookmarks(db, path):
    firefox(db, (A, 1, 0))
    db.executescript(f"""
        INSERT INTO moz_historyvisits VALUES (2, 1, {(UNIX + 60) * 10**6}, 1, 0);
        CREATE TABLE moz_places_metadata (place_id, created_at, total_view_time);
        INSERT INTO moz_places_metadata VALUES
            (1, {UNIX + 1}000, 1500), (1, {UNIX + 9}000, 500), (1, {UNIX + 61}000, 7000);
        INSERT INTO moz_bookmarks VALUES (1, 1, 'Mine', {UNIX}000000), (1, 1, NULL, {UNIX}000001);
    """)
    assert list(read(path)) == [
        Visit(A, visited_at=at(1), seconds=2),
        Visit(A, visited_at=at(60), seconds=7),
        Visit(A, "Mine", visited_at=START, bookmark=True),
    ]


def test_safari(db, path):
    time = UNIX - 978_307_200
    db.executescript(f"""
        CREATE TABLE history_items (id, url);
        CREATE TABLE history_visits
            (id, history_item, visit_time, title, redirect_destination, load_successful);
        INSERT INTO history_items VALUES (1, '{A}'), (2, '{B}');
        INSERT INTO history_visits VALUES (1, 1, {time}, NULL, 2, 1),
            (2, 2, {time}.25, 'B', NULL, 1), (3, 1, {time + 1}, NULL, NULL, 0);
    """)
    failed = SkippedRecord("pages that did not load")
    assert list(read(path)) == [REDIRECT, Visit(B, "B", visited_at=at(0.25)), failed]


@pytest.mark.parametrize("journal", ["WAL", "TRUNCATE"])
def test_a_database_in_use_is_read_as_committed_and_left_alone(db, path, journal):
    db.executescript(f"PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = {journal}")
    firefox(db, (A, 1, 0))
    # A change too big for the cache reaches the disk before it is committed.
    db.executescript("PRAGMA cache_size = 1; BEGIN; DELETE FROM moz_historyvisits")
    db.execute("INSERT INTO moz_places VALUES (9, zeroblob(500000), NULL)")
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    assert list(read(path)) == [Visit(A, visited_at=at(1))]
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_no_copy_has_a_name_while_it_is_read(db, path, tmp_path_factory, monkeypatch, journal):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    db.execute(f"PRAGMA journal_mode = {journal}")
    firefox(db, (A, 1, 0), (B, 1, 0))
    with closing(read(path)) as entries:
        assert next(entries).url == A
        assert not list(scratch.iterdir())


def test_a_closed_wal_database_is_read_as_a_file_and_as_an_upload(db, path):
    db.execute("PRAGMA journal_mode = WAL")
    firefox(db, (A, 1, 0))
    db.close()
    for source in (path, OpenFile("upload", path.open("rb"))):
        assert list(read(source)) == [Visit(A, visited_at=at(1))]
    assert list(path.parent.iterdir()) == [path]


def test_firefox_tags_become_the_text_of_their_bookmark(db, path):
    firefox(db, (A, 9, 0))
    db.executescript("""
        DROP TABLE moz_bookmarks;
        CREATE TABLE moz_bookmarks (id, parent, guid, type, fk, title, dateAdded);
        INSERT INTO moz_bookmarks VALUES (1, 0, 'tags________', 2, NULL, 'tags', 0),
            (2, 1, 'a', 2, NULL, 'knots', 0), (3, 2, 'b', 1, 1, NULL, 0),
            (4, 0, 'menu________', 2, NULL, 'menu', 0), (5, 4, 'c', 2, NULL, 'Folder', 0),
            (6, 5, 'd', 1, 1, 'Mine', 0);
    """)
    assert list(read(path))[-1] == Visit(A, "Mine", "knots", bookmark=True)


def test_a_truncated_database_is_refused_before_any_visit(db, path):
    firefox(db, (A, 1, 0))
    cut = path.with_name("cut")
    cut.write_bytes(path.read_bytes()[:-4096])
    with pytest.raises(HearthError, match=r"cut is a (damaged database|database that cannot)"):
        next(read(cut))


def test_another_database_is_refused(db, path):
    db.execute("CREATE TABLE cookies (name)")
    with pytest.raises(HearthError, match="not a browser's history"):
        next(read(path))
