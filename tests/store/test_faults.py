"""Each fault gives a clear message, and loses nothing that was acknowledged."""

import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from copy import copy

import pytest

from driving import program, run_hearth
from hearth.errors import StorageError
from hearth.learning.intake import record
from hearth.learning.learner import Learner
from hearth.profile import Profile
from hearth.ranking.ranker import Ranker
from hearth.store import history, ledger, maintenance, pages
from hearth.store.database import DamagedError
from hearth.topics import DOUBTFUL, Classifier
from hearth.topics.model import ModelLoader
from hearth.visit import Visit
from store.filling import WILDLIFE, ago, contents, damage, fill, learn, root_page

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits or file modes")

WRITER = """
import sys
from hearth.learning.intake import record
from hearth.profile import Profile
from hearth.visit import Visit

profile = Profile.open()
for batch in range(int(sys.argv[2])):
    record(profile, [Visit(f"https://{sys.argv[1]}.example/{batch}/{n}") for n in range(5)])
    print(5, flush=True)
"""


def start_writer(name, batches):
    command = [sys.executable, "-c", WRITER, name, str(batches)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def long_pages(name, count=20):
    return [{"url": f"https://{name}.example/{n}", "text": "bread " * 3000} for n in range(count)]


def test_a_full_disk_refuses_the_whole_write_and_recovers(profile):
    fill(profile)
    db, before = profile.db, contents(profile.db)
    visits = [Visit(**page) for page in long_pages("late")]
    db.rows(f"PRAGMA max_page_count = {db.value('PRAGMA page_count')}")
    with pytest.raises(StorageError, match=r"disk .* is full"):
        record(profile, visits)
    assert contents(db) == before
    db.rows("PRAGMA max_page_count = 100000")
    assert record(profile, visits).visits == len(visits)


@posix_only
def test_a_server_that_cannot_write_says_so_and_still_searches(server):
    import resource

    server.learn([{"url": "https://early.example/", "title": "Bread"}])
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    server.hearth.profile.db.empty_log()
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, usual[1]))
    try:
        refused = server.call("POST", "/api/visits", {"visits": long_pages("late")})
        searched = server.call("GET", "/search", q="bread", format="json")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert refused.status == 503 and "free space" in refused.json()["error"]
    assert [page["url"] for page in searched.json()["history"]] == ["https://early.example/"]
    assert server.api("POST", "/api/visits", {"visits": long_pages("late", 2)})["visits"] == 2
    assert server.api("GET", "/api/status")["visits"] == 3


@posix_only
@pytest.mark.parametrize("read_only", ["the folder", "its files too"])
def test_a_read_only_folder_is_named(profile, read_only):
    record(profile, [Visit("https://early.example/")])
    profile.close()
    home = profile.folders.data
    # File modes bind root only once it has given up the power to ignore them.
    as_user = [program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    paths = [home, *home.iterdir()] if read_only == "its files too" else [home]
    for path in paths:
        path.chmod(0o500)
    try:
        command = [*as_user, sys.executable, "-m", "hearth", "pair"]
        done = subprocess.run(command, capture_output=True, text=True)
    finally:
        for path in paths:
            path.chmod(0o700)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and str(home) in line and "permission" in line.lower()
    with closing(Profile.open()) as again:
        assert history.status(again.db).visits == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: damage(path, 1),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"SQLite format 3\0" + bytes(4080)),
        lambda path: os.truncate(path, 10_000),
    ],
    ids=["first page", "empty", "another program's", "cut short"],
)
def test_a_damaged_database_is_named_and_left_as_it_is(profile, spoil):
    profile.close()
    spoil(path := profile.folders.database)
    before = path.read_bytes()
    with pytest.raises(DamagedError, match=r"hearth\.db is damaged.*hearth restore"):
        Profile.open()
    assert path.read_bytes() == before


def test_the_check_finds_damage_on_any_page(profile):
    record(profile, [Visit(**page) for page in long_pages("long", 1)])
    maintenance.check(profile.db)
    count = profile.db.value("PRAGMA page_count")
    profile.close()
    sound = profile.folders.database.read_bytes()
    for page in range(1, count + 1):
        profile.folders.database.write_bytes(sound)
        damage(profile.folders.database, page)
        with pytest.raises(DamagedError), closing(Profile.open()) as spoilt:
            maintenance.check(spoilt.db)


def test_damage_deep_inside_is_one_line_when_it_is_reached(profile):
    fill(profile)
    page = root_page(profile.db, "visits")
    profile.close()
    damage(profile.folders.database, page)
    done = run_hearth("export", profile.folders.data / "out.jsonl", check=False)
    assert done.returncode == 1 and "is damaged" in done.stderr
    assert not list(profile.folders.data.glob("*out.jsonl*"))


def test_a_second_server_names_the_first(server):
    done = run_hearth("serve", "--no-browser", check=False)
    assert done.returncode == 1 and f"on port {server.state.port}" in done.stderr
    assert server.call("GET", "/api/status").status == 200


def test_writers_in_two_processes_and_many_threads_lose_nothing(profile):
    writers = [start_writer(name, 60) for name in ("one", "two")]
    for writer in writers:
        writer.stdout.readline()
    with ThreadPoolExecutor(4) as threads:
        batches = ([Visit(f"https://here.example/{n}")] for n in range(100))
        list(threads.map(lambda visits: record(profile, visits), batches))
    for writer in writers:
        writer.communicate()
    assert history.status(profile.db).visits == 2 * 60 * 5 + 100


def test_kills_while_writing_lose_nothing_acknowledged(folders):
    rng, stored = random.Random(1), 0
    for number in range(4):
        with start_writer(f"round{number}", 100_000) as writer:
            acknowledged = int(writer.stdout.readline())
            time.sleep(rng.uniform(0, 0.1))
            writer.kill()
            acknowledged += sum(map(int, writer.stdout))
        with closing(Profile.open(folders)) as profile:
            maintenance.check(profile.db)
            added = history.status(profile.db).visits - stored
        assert added in (acknowledged, acknowledged + 5)
        stored += added


def test_a_thread_that_ends_gives_its_connection_back(profile):
    for _ in range(10):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(profile.db.version).result()
    assert len(profile.db._connections) == 1


def test_a_learner_that_throws_on_one_page_learns_the_rest(profile, monkeypatch, caplog):
    def file_page(classifier, title, text, url, file=Classifier.file_page):
        if "poison" in title:
            raise ValueError(title)
        return file(classifier, title, text, url)

    monkeypatch.setattr(Classifier, "file_page", file_page)
    titles = ["Lions hunt zebras on the savanna", "A poison page", "Baking sourdough bread"]
    learn(profile, [Visit(f"https://a.example/{n}", title) for n, title in enumerate(titles)])
    assert [page.topic == DOUBTFUL for page in pages.by_id(profile.db, [1, 2, 3])] == [
        False,
        True,
        False,
    ]
    assert history.pending(profile.db) == 0
    assert "stays unfiled" in caplog.text and "poison" not in caplog.text


def test_a_new_encoder_or_taxonomy_refiles_and_unseals_nothing(profile):
    db, title = profile.db, "Lions and leopards hunt zebras on the savanna"
    learn(profile, [Visit(f"https://a.example/{n}", title, visited_at=ago(1)) for n in range(3)])
    (right,) = profile.pages_by_topic()
    formerly = {1: "Science", 2: "Health", 3: "A branch that is no more"}
    for page_id, topic in formerly.items():
        db.run("UPDATE filings SET topic = ? WHERE page_id = ?", topic, page_id)
    told = {WILDLIFE: 1.0, formerly[3]: 1.0}
    ledger.charge(db, "engine", told)

    models = ModelLoader(profile.config)
    models._model = copy(models.current())
    models._model.version = "the next"
    Learner(profile, models, Ranker(profile, models)).catch_up()
    assert history.pending(db) == 3
    learn(profile, models=models)
    refiled = [page.topic for page in pages.by_id(db, [1, 2, 3])]
    assert refiled == [right, "Health", formerly[3]]
    assert [profile.policy().is_sealed(topic) for topic in refiled] == [False, True, True]
    assert ledger.told(db, "engine") == told


def test_nothing_on_disk_is_readable(profile):
    fill(profile)
    on_disk = b"".join(path.read_bytes() for path in profile.folders.data.iterdir()).lower()
    assert len(on_disk) > 100_000
    for word in (
        b"jaguar",
        b"cats.example",
        b"wildlife",
        b"engine-key",
        b"sqlite",
        b"create table",
    ):
        assert word not in on_disk


def test_a_check_is_not_misled_by_what_another_thread_has_indexed(hearth):
    db = hearth.profile.db
    for number in range(3):
        maintenance.check(db)
        record(hearth.profile, [Visit(f"https://a.example/{number}", f"Otters {number}")])
        db.rows("SELECT rowid FROM page_terms WHERE page_terms MATCH 'otter'")
        with ThreadPoolExecutor(1) as learner:
            learner.submit(hearth.learner.drain).result()
    maintenance.check(db)
    assert history.pending(db) == 0
