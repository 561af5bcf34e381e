"""A restore gives back the same profile, whatever was done to that profile before."""

import json
from contextlib import closing

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.learning.forgetting import Target, forget
from hearth.learning.intake import record, record_search
from hearth.portability import backups, restoring
from hearth.profile import Profile
from hearth.store import filings, history, ledger, maintenance, marks, pairings, replacing, skiplist
from hearth.topics import Mark
from hearth.visit import Visit
from store.filling import BIRDS, WILDLIFE, ago, contents, fill, learn

PASSPHRASE = "a backup's passphrase"

# Every other table must come back row for row, and must have rows in `fill`.
CACHES = {"version", "clock", "derived"}
SECRETS = set(replacing.ACCESS_TABLES)

DIARY, CATS = "My chemotherapy diary and its side effects", "The puma: habitat and prey"
SITES = ["forum.example", "wild.example", "news.wild.example"]

sites, topics = st.sampled_from(SITES), st.sampled_from([WILDLIFE, BIRDS, "Health", "Politics"])
keys = st.builds("{}/{}".format, sites, st.integers(0, 2))
words = st.sampled_from(["puma", "chemotherapy side effects", "Été à Paris"])
visits = st.builds(
    Visit,
    url=keys.map("https://{}".format),
    title=st.sampled_from([DIARY, CATS, None]),
    text=st.none() | st.just("It hunts deer in the forest."),
    visited_at=st.none() | st.integers(1, 400).map(ago),
    referrer=st.none() | sites.map("https://{}/".format),
    query=st.none() | words,
    bookmark=st.booleans(),
)
STEPS = {
    "record": lambda profile, visits: record(profile, visits),
    "learn": learn,
    "search": record_search,
    "skip": lambda profile, site: skiplist.add(profile.db, site),
    "move": lambda profile, key, topic: filings.move(profile.db, key, topic),
    "seal": lambda profile, topic, sealed: marks.write(profile.db, topic, Mark(sealed)),
    "tell": lambda profile, topic: ledger.charge(profile.db, "brave", {topic: 0.5}),
    "forget": lambda profile, key: forget(profile, Target(url=f"https://{key}")),
}
steps = st.lists(
    st.tuples(st.sampled_from(["record", "learn"]), st.lists(visits, min_size=1, max_size=5))
    | st.tuples(st.just("search"), words)
    | st.tuples(st.just("skip"), sites)
    | st.tuples(st.just("move"), keys, topics)
    | st.tuples(st.just("seal"), topics, st.booleans())
    | st.tuples(st.just("tell"), topics)
    | st.tuples(st.just("forget"), keys),
    min_size=4,
    max_size=12,
)
RETITLED_AND_SKIPPED = [
    ("learn", [Visit("https://forum.example/0", DIARY, visited_at=ago(9))]),
    ("learn", [Visit("https://forum.example/0", CATS, visited_at=ago(2))]),
    ("skip", "forum.example"),
]


def restore_into(other, profile):
    backups.back_up(profile, path := profile.folders.data / "copy.backup", PASSPHRASE)
    with path.open("rb") as file, backups.opened(file, path.name, PASSPHRASE) as db:
        return restoring.restore(other, db, None)


def lasting(db):
    return {table: rows for table, rows in contents(db).items() if table not in CACHES | SECRETS}


def sealed_pages(profile):
    filed = profile.db.rows("SELECT key, topic FROM pages JOIN filings ON page_id = id")
    return {key for key, topic in filed if profile.policy().is_sealed(topic)}


def all_visits(profile):
    return set(profile.db.rows("SELECT key, at FROM pages JOIN visits ON page_id = id"))


@pytest.fixture
def new_profile(tmp_path_factory, model):
    opened = []

    def new(config=None):
        opened.append(Profile.open(Folders.under(tmp_path_factory.mktemp("profile"))))
        if config:
            opened[-1].config.write(config)
        return opened[-1]

    yield new
    for profile in opened:
        profile.close()


def random_profiles(count):
    shares_fixture = [HealthCheck.function_scoped_fixture]
    return lambda test: settings(max_examples=count, suppress_health_check=shares_fixture)(
        example(done=RETITLED_AND_SKIPPED)(given(done=steps)(test))
    )


def test_the_comparison_covers_every_table(profile):
    fill(profile)
    assert [table for table, rows in lasting(profile.db).items() if not rows] == []


@random_profiles(8)
def test_an_empty_profile_becomes_an_exact_copy(new_profile, done):
    profile, other = new_profile(), new_profile()
    fill(profile)
    for name, *arguments in done:
        STEPS[name](profile, *arguments)
    restore_into(other, profile)
    maintenance.check(other.db)
    assert lasting(other.db) == lasting(profile.db)
    assert not any(contents(other.db)[table] for table in SECRETS)


@random_profiles(8)
def test_a_merge_loses_no_visit_and_unseals_no_page(new_profile, done):
    profile, other = new_profile(), new_profile()
    for name, *arguments in done:
        STEPS[name](profile, *arguments)
    record(other, [Visit("https://own.example/", visited_at=ago(1))])
    skiplist.add(other.db, "wild.example")
    own = all_visits(other)
    restore_into(other, profile)
    learn(other)
    assert all_visits(other) == own | all_visits(profile)
    assert sealed_pages(other) >= sealed_pages(profile)


def test_a_running_server_takes_an_exact_copy_and_stays_paired(server, new_profile):
    fill(profile := new_profile())
    own = server.hearth.profile
    assert server.call("GET", "/search", q="caiman", categories="history", format="json").json()
    paired = [one.token for one in pairings.read(own.db)]
    assert replacing.is_empty(own.db)
    skiplist.add(own.db, "own.example")
    restore_into(own, profile)
    found = server.call("GET", "/search", q="caiman", categories="history", format="json").json()
    assert found["results"][0]["url"] == "https://cats.example/jaguar"
    assert [one.token for one in pairings.read(own.db)] == paired
    assert {"own.example", "diary.example"} <= set(skiplist.read(own.db))


def test_a_visit_that_arrives_just_before_the_copy_is_not_overwritten(new_profile):
    fill(backup := new_profile())
    record(own := new_profile(), [Visit("https://own.example/")])
    with pytest.raises(HearthError, match="restore again"):
        replacing.replace_empty(own.db, backup.db)
    with closing(Profile.open(own.folders)) as again:
        assert history.status(again.db).pages == 1


TOR = """# Mine.
privacy = {threshold = 0.2, retention_days = 30}
network = {socks = "socks5://127.0.0.1:9050", port = 8700}
engines = [{kind = "wikipedia"}]
"""


def test_settings_unset_here_are_taken_over_and_the_others_are_named(new_profile):
    other = new_profile("[privacy]\nthreshold = 0.5\n")
    record(other, [Visit("https://own.example/", visited_at=ago(90))])
    pairings.script_token(other.db)
    report = restore_into(other, new_profile(TOR)).settings
    assert json.loads(json.dumps(report.taken)) == {
        "network.socks": "socks5://127.0.0.1:9050",
        "engines": [{"kind": "wikipedia"}],
    }
    assert report.differing == {
        "privacy.threshold": 0.2,
        "privacy.retention_days": 30,
        "network.port": 8700,
    }
    config = other.config.read()
    assert (config.network.socks, config.engines[0].kind) == (
        "socks5://127.0.0.1:9050",
        "wikipedia",
    )
    assert (config.privacy.threshold, config.privacy.retention_days) == (0.5, None)


def test_a_backup_holds_the_last_valid_settings_when_the_file_is_lost(new_profile):
    profile, other = new_profile(TOR), new_profile()
    profile.config.path.unlink()
    restore_into(other, profile)
    assert other.config.path.read_text() == TOR
