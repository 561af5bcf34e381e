import time

import pytest

from hearth.actions import forgetting as actions
from hearth.actions.corrections import file_site, release_site
from hearth.errors import HearthError
from hearth.importers.importing import Report, import_files
from hearth.learning.forgetting import Target, expire, forget
from hearth.learning.intake import record, record_search
from hearth.portability.exporting import export
from hearth.store import (
    dismissals,
    filings,
    front_ends,
    history,
    images,
    ledger,
    maintenance,
    opinions,
    rules,
    site_topics,
    skiplist,
    tombstones,
)
from hearth.store.erasure import Forgotten
from hearth.store.site_topics import SEALED_BY_USER
from hearth.topics.model import ModelLoader
from hearth.visit import Visit, moment
from histories import Chromium
from store.filling import DAY, ago, contents, decrypted, fill, learn, tables_with

CANARY = "zqxwarbl"  # a word that stemming leaves alone
SITE = f"{CANARY}.example"
URL = f"https://blog.{SITE}/{CANARY}"
KEY = URL.removeprefix("https://")
QUERY = f"{CANARY} trains"
TOPIC = "Transport"


def urls(profile):
    return set(profile.db.column("SELECT url FROM pages"))


def queries(profile):
    return set(profile.db.column("SELECT text FROM queries"))


def log_request(profile, text, at, topic=None):
    ledger.log_requests(
        profile.db, [ledger.LoggedRequest(at, "engine", text, 1, text, topic, None)]
    )


def plant_page(profile):
    """A page that was searched for, read, rated and left by a link, all in the last hour."""
    db, now = profile.db, time.time()
    text = " ".join(f"{CANARY}{number}" for number in range(1500))
    visits = [
        Visit(f"https://duckduckgo.com/?q={CANARY}+trains", QUERY, visited_at=moment(now - 60)),
        Visit(URL, f"{CANARY} diary", text, moment(now - 50), query=QUERY, rank=1, engine_rank=2),
        Visit(URL, f"{CANARY} diary", visited_at=moment(now - 40), bookmark=True),
        Visit("https://zoo.example/next", "Zoo", visited_at=moment(now - 30), referrer=URL),
    ]
    record(profile, visits)
    filings.move(db, KEY, TOPIC)
    opinions.write(db, opinions.Opinion(KEY, f"blog.{SITE}", URL, 5, f"{CANARY}!", now))
    images.write(db, images.Verdict(f"{URL}.jpg", KEY, f"blog.{SITE}", CANARY, QUERY, 1))
    dismissals.set_query(db, QUERY, dismissed=True)
    log_request(profile, QUERY, now - 60)


def plant_site(profile):
    plant_page(profile)
    record(profile, [Visit("https://zoo.example/links", visited_at=ago(4), links=(URL,))])
    opinions.write(profile.db, opinions.Opinion("", SITE, None, 4, "", time.time() - DAY))
    rules.write(profile.db, SITE, "pin")
    front_ends.write(profile.db, SITE, "https://lite.example", time.time())
    record(profile, [Visit(f"https://www.bing.com/search?q={CANARY}+login", visited_at=ago(2))])
    record_search(profile, f"site:{SITE} prices")
    log_request(profile, f"is {CANARY} down", time.time())
    dismissals.set_site(profile.db, f"shop.{SITE}", dismissed=True)


def plant_bookmark(profile):
    """A page that was read long ago, and was bookmarked with a note in the last hour."""
    plant_page(profile)
    noted = Visit("https://cats.example/jaguar", None, f"for {CANARY}", ago(0.01), bookmark=True)
    record(profile, [noted])


def plant_query(profile):
    record(profile, [Visit(f"https://www.bing.com/search?q={CANARY}+trains", visited_at=ago(2))])
    record(profile, [Visit("https://zoo.example/trains", visited_at=ago(2), query=QUERY)])
    log_request(profile, QUERY, time.time())


@pytest.mark.parametrize(
    ("plant", "target"),
    [
        (plant_page, Target(url=f"{URL}/?utm_source=x")),
        (plant_page, Target(urls=["chrome://history", URL])),
        (plant_site, Target(site=f"https://www.{SITE}/")),
        (plant_query, Target(query=f" {QUERY.upper()} ")),
        (plant_query, Target(urls=[f"http://127.0.0.1:8642/search?q={CANARY}+trains"])),
        (plant_page, Target(topic=TOPIC.lower())),
        (plant_bookmark, Target(since="1h")),
        (plant_site, Target(everything=True)),
    ],
    ids=["url", "urls", "site", "query", "own search", "topic", "since", "everything"],
)
def test_the_canary_is_nowhere_and_an_import_does_not_bring_it_back(
    profile, plant, target, tmp_path
):
    db = profile.db
    fill(profile)
    plant(profile)
    learn(profile)
    (exported := tmp_path / "before.jsonl").write_bytes(b"".join(export(db)))
    told, epoch = ledger.disclosures(db), db.version().epoch
    assert {"pages", "queries", "requests", "query_terms_content"} <= tables_with(db, CANARY)
    assert CANARY.encode() in decrypted(db)

    forget(profile, target)
    assert tables_with(db, CANARY) == set()
    assert CANARY.encode() not in decrypted(db)
    assert db.version().epoch > epoch and ledger.disclosures(db) == told
    assert ("https://cats.example/jaguar" in urls(profile)) != target.everything
    maintenance.check(db)

    list(import_files(profile, [exported], Report()))
    learn(profile)
    assert tables_with(db, CANARY) == set()


def test_everything_leaves_only_decisions_and_the_ledger(profile):
    fill(profile)
    forget(profile, Target(everything=True))
    left = {
        table for table, rows in contents(profile.db).items() if rows and "_terms_" not in table
    }
    assert left == {
        *("circles", "circle_opinions", "marks", "preferences", "site_rules", "ledger"),
        *("pairings", "pairing_codes", "tombstones", "version", "sqlite_sequence", "clock"),
    }
    assert rules.read(profile.db) == {"spam.example": "block"}
    assert record(profile, [Visit("https://never-seen.example/")]).visits == 1


@pytest.mark.parametrize(
    "target", [Target(url=URL), Target(site=SITE), Target(since="1d"), Target(everything=True)]
)
def test_a_new_visit_is_learned_but_no_old_one_even_with_a_wrong_clock(profile, target):
    old = [Visit(URL, visited_at=ago(0.5)), Visit(URL, visited_at=ago(-0.5))]
    record(profile, old)
    assert forget(profile, target) == Forgotten(pages=1, visits=2, queries=0)
    assert record(profile, old).skipped == {"forgotten earlier": 2}
    assert record(profile, [Visit(URL)], live=True).visits == 1


def test_a_site_takes_its_subdomains_and_no_namesake(profile):
    hosts = ["a.example", "www.a.example", "x.y.a.example", "banana.example", "a.example.org"]
    record(profile, [Visit(f"https://{host}/{n}") for n, host in enumerate(hosts)])
    forget(profile, Target(site="a.example"))
    assert urls(profile) == {"https://banana.example/3", "https://a.example.org/4"}


def test_a_topic_takes_its_subtree_its_requests_and_what_is_not_learned_yet(hearth, profile):
    titles = ["Lions and leopards hunt zebras on the savanna", "How to bake sourdough bread"]
    record(profile, [Visit(f"https://a.example/{n}", title) for n, title in enumerate(titles)])
    log_request(profile, "owls", time.time(), "Science/Biology/Birds")
    log_request(profile, "robots", time.time(), "Science fiction")
    actions.forget(profile, hearth.models, Target(topic="Science"))
    assert urls(profile) == {"https://a.example/1"}
    assert profile.db.column("SELECT sent FROM requests") == ["robots"]


def test_a_query_that_also_led_elsewhere_stays(profile):
    led = {"only there": [URL], "elsewhere too": [URL, "https://b.example/"]}
    for days, (query, targets) in enumerate(led.items(), 1):
        record(profile, [Visit(url, visited_at=ago(days), query=query) for url in targets])
    forget(profile, Target(url=URL))
    assert queries(profile) == {"elsewhere too"}


def test_a_page_with_earlier_visits_is_learned_again_without_the_later(profile):
    earlier = ago(9)
    learn(profile, [Visit(URL, visited_at=at, query=QUERY) for at in (earlier, ago(1))])
    assert forget(profile, Target(since=ago(2).isoformat())) == Forgotten(0, 1, 0)
    assert history.pending(profile.db) == 1
    learn(profile)
    for table in ("filings", "queries"):
        assert profile.db.column(f"SELECT last_at FROM {table}") == [earlier.timestamp()]


def test_an_unknown_page_costs_no_cache_and_is_still_kept_out(profile):
    fill(profile)
    before = profile.db.version(), contents(profile.db)["derived"]
    assert forget(profile, Target(url=URL)) == Forgotten(0, 0, 0)
    assert (profile.db.version(), contents(profile.db)["derived"]) == before
    assert record(profile, [Visit(URL, visited_at=ago(1))]).visits == 0


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (Target(), "Name one thing"),
        (Target(site=SITE, everything=True), "Name one thing"),
        (Target(site=""), "is not a site"),
        (Target(site="example"), "write its whole name"),
        (Target(site="*.co.uk"), "an ending that many sites share"),
        (Target(site="github.io"), "an ending that many sites share"),
        (Target(url="not an address"), "not a web address"),
        (Target(topic=""), "There is no topic"),
        (Target(since=""), "must be in the past"),
        (Target(since="2150-01-01"), "must be in the past"),
        (Target(since="01/02/2026"), "ambiguous"),
    ],
)
def test_an_unclear_target_forgets_nothing(profile, target, cause):
    record(profile, [Visit(URL)])
    before = contents(profile.db)
    with pytest.raises(HearthError, match=cause):
        forget(profile, target)
    assert contents(profile.db) == before


def test_retention_drops_old_history_and_keeps_bookmarks(profile):
    old = [Visit(URL, CANARY, visited_at=ago(40), query=QUERY)]
    kept = [
        Visit("https://a.example/marked", visited_at=ago(40), bookmark=True),
        Visit("https://a.example/again", visited_at=ago(40)),
        Visit("https://a.example/again", visited_at=ago(20)),
        Visit("https://a.example/undated", query="undated"),
    ]
    learn(profile, old + kept)
    record_search(profile, "today")
    expire(profile)
    assert history.status(profile.db).visits == 4

    profile.config.update({"privacy.retention_days": 30})
    expire(profile)
    assert urls(profile) == {visit.url for visit in kept} and history.status(profile.db).visits == 2
    assert queries(profile) == {"today", "undated"}
    assert CANARY.encode() not in decrypted(profile.db)
    version = profile.db.version()
    expire(profile)
    assert profile.db.version() == version


def test_the_request_log_lasts_thirty_days_or_until_it_is_switched_off(profile):
    log_request(profile, "older", time.time() - 31 * DAY)
    log_request(profile, CANARY, time.time() - 29 * DAY)
    expire(profile)
    assert profile.db.column("SELECT sent FROM requests") == [CANARY]
    profile.config.update({"privacy.request_log": False})
    expire(profile)
    assert CANARY.encode() not in decrypted(profile.db)


def test_a_site_that_is_also_a_public_suffix_goes_alone(profile):
    visits = [Visit(f"https://{host}.nhs.uk/", visited_at=ago(1)) for host in ("www", "clinic")]
    record(profile, visits)
    forget(profile, Target(site="nhs.uk"))
    assert urls(profile) == {"https://clinic.nhs.uk/"}
    older = [Visit(visit.url, visited_at=ago(2)) for visit in visits]
    assert record(profile, older).totals() == {"visits": 1, "bookmarks": 0, "skipped": 1}


@pytest.mark.parametrize(
    ("site", "gone", "kept"),
    [
        ("quietmeadow.co.uk", ["Quiet Meadow login", "quietmeadow.co.uk"], ["quietmeadows", "uk"]),
        ("docs.python.org", ["site:docs.python.org zip"], ["python decorators", "docs"]),
        ("x.com", ["x.com login"], ["solve for x"]),
        ("bücher.example", ["Bücher versand"], ["versand"]),
    ],
)
def test_searches_that_spell_a_site_go_with_it_and_stay_out(profile, site, gone, kept):
    for text in gone + kept:
        record_search(profile, text)
    assert forget(profile, Target(site=site)) == Forgotten(queries=len(gone))
    record(profile, [Visit("https://a.example/", visited_at=ago(1), query=f"{gone[0]} again")])
    assert queries(profile) == set(kept)


@pytest.mark.parametrize(("other_sites", "kept"), [(2, set()), (3, {"weather in leeds"})])
def test_a_name_that_is_an_ordinary_word_leaves_the_searches_on_its_subject(
    profile, other_sites, kept
):
    titled = [Visit(f"https://news{n}.example/", "Today's Weather") for n in range(other_sites)]
    record(profile, [*titled, Visit("https://mill.example/", "Weatherboards")])
    for text in ("weather in leeds", "Weather", "weather.com login", "site:weather.com radar"):
        record_search(profile, text)
    forget(profile, Target(site="weather.com"))
    assert queries(profile) == kept


def test_words_typed_into_a_site_go_with_it_even_if_they_led_elsewhere(profile):
    own_search = f"https://{SITE}/find"
    visits = [
        Visit(own_search, visited_at=ago(3), query="only there"),
        Visit("https://a.example/", visited_at=ago(3), referrer=own_search, query="only there"),
        Visit("https://b.example/", visited_at=ago(2), referrer=own_search, query="elsewhere too"),
        Visit("https://c.example/", visited_at=ago(1), query="elsewhere too"),
    ]
    record(profile, visits)
    assert forget(profile, Target(site=SITE)) == Forgotten(pages=1, visits=1, queries=1)
    record(profile, visits)
    assert queries(profile) == {"elsewhere too"} and len(urls(profile)) == 3


def test_a_dry_run_gives_the_same_count_and_changes_nothing(profile):
    fill(profile)
    before = contents(profile.db)
    counted = forget(profile, Target(everything=True), dry_run=True)
    assert contents(profile.db) == before
    assert counted == forget(profile, Target(everything=True))
    assert (counted.visits, counted.bookmarks, counted.decisions, counted.requests) == (6, 1, 7, 1)


def test_a_time_takes_its_pins_for_good_and_leaves_its_blocks(profile, tmp_path):
    db, now = profile.db, time.time()
    rules.write(db, "old.example", "pin", now - DAY)
    rules.write(db, "new.example", "pin", now - 60)
    rules.write(db, "spam.example", "block", now - 60)
    (exported := tmp_path / "before.jsonl").write_bytes(b"".join(export(db)))
    assert forget(profile, Target(since="1h")) == Forgotten(decisions=1)
    list(import_files(profile, [exported], Report()))
    assert rules.read(db) == {"old.example": "pin", "spam.example": "block"}


def test_a_topic_takes_the_notes_on_sites_that_were_never_read(hearth, profile):
    notes = {
        "first.example": "Good advice on insulin doses for diabetes",
        "second.example": "The best sourdough bread recipes",
        "third.example": "Love it",
    }
    for site, note in notes.items():
        opinions.write(profile.db, opinions.Opinion("", site, None, 5, note, time.time()))
    assert actions.forget(profile, hearth.models, Target(topic="Health")).decisions == 1
    assert {one.site for one in opinions.read(profile.db)} == {"second.example", "third.example"}


def test_a_topic_waits_for_a_model_and_then_reads_what_was_stored_without_one(
    hearth, profile, monkeypatch
):
    absent = ModelLoader(profile.config)
    for method in ("current", "fetch"):
        monkeypatch.setattr(absent, method, lambda: None)
    learn(profile, [Visit(URL, "Insulin doses for type 2 diabetes")], absent)
    with pytest.raises(HearthError, match="Nothing was forgotten"):
        actions.forget(profile, absent, Target(topic="Health"))
    assert actions.forget(profile, hearth.models, Target(topic="Health")).pages == 1


def test_a_sites_topic_goes_with_the_topic_but_not_with_a_time(profile):
    profile.db.run("INSERT INTO site_topics VALUES (?, 'Health/Conditions', ?)", SITE, time.time())
    assert forget(profile, Target(since="1h")) == Forgotten()
    assert forget(profile, Target(topic="Health")) == Forgotten(decisions=1)
    assert tables_with(profile.db, CANARY) == set()


def topic_of_a_new_page(profile, path):
    learn(
        profile,
        [Visit(f"https://blog.{SITE}/{path}", "Sourdough bread", visited_at=moment(time.time()))],
    )
    return profile.db.value("SELECT topic FROM filings ORDER BY page_id DESC")


@pytest.mark.parametrize(
    ("topic", "target"),
    [
        (SEALED_BY_USER, Target(site=SITE)),
        (SEALED_BY_USER, Target(everything=True)),
        ("Health", Target(topic="Health")),
    ],
)
def test_a_forgotten_site_stays_sealed_without_its_name(profile, topic, target):
    db = profile.db
    learn(profile, [Visit(URL, "Rye bread", visited_at=ago(1))])
    file_site(profile, SITE, topic)
    forget(profile, target)
    tombstones.lift(db)
    assert CANARY.encode() not in decrypted(db) and site_topics.read(db) == []

    assert topic_of_a_new_page(profile, "later") == SEALED_BY_USER
    assert [entry[:2] for entry in site_topics.read(db)] == [(SITE, SEALED_BY_USER)]
    assert b'"kind":"site_topic"' in b"".join(export(db))
    release_site(profile, SITE)
    assert topic_of_a_new_page(profile, "released").startswith("Food")


def test_a_forgotten_sites_open_topic_leaves_nothing(profile):
    file_site(profile, SITE, TOPIC)
    forget(profile, Target(site=SITE))
    assert topic_of_a_new_page(profile, "later").startswith("Food")


def test_importing_again_removes_the_words_that_0_1_kept_from_skipped_sites(profile, tmp_path):
    browser, words = Chromium(tmp_path), [CANARY, "on an engine", "in the box", "logged"]
    for number, text in enumerate(words):
        at, url = ago(9 - number), f"https://a.example/{number}"
        drive = f"https://drive.google.com/drive/search?q={number}"
        searched = browser.visit(drive, at=at.timestamp() - 5, term=text)
        browser.visit(url, at=at.timestamp(), source=searched)
        record(profile, [Visit(url, visited_at=at, query=text)])  # as that release stored it
    record(profile, [Visit("https://duckduckgo.com/?q=on+an+engine", visited_at=ago(20))])
    record_search(profile, "in the box")
    log_request(profile, "logged", time.time())
    learn(profile, [Visit("https://b.example/", visited_at=ago(3), query="from a file")])

    list(import_files(profile, [browser.path], Report()))
    assert queries(profile) == {*words[1:], "from a file"}
    assert CANARY.encode() not in decrypted(profile.db) and len(urls(profile)) == 6


def test_words_typed_into_a_site_that_is_skipped_later_stay_until_it_is_forgotten(profile):
    visit = Visit("https://a.example/", visited_at=ago(1), referrer=URL, query="earlier")
    record(profile, [visit])
    skiplist.add(profile.db, SITE)
    record(profile, [visit, Visit("https://b.example/", referrer=URL, query="later")])
    assert queries(profile) == {"earlier"}
    forget(profile, Target(site=SITE))
    assert queries(profile) == set()


@pytest.mark.parametrize("target", [Target(site=SITE), Target(since="2d")])
def test_more_pages_than_fit_one_statement_all_go(profile, target):
    record(profile, [Visit(f"{URL}{number}", visited_at=ago(1)) for number in range(2100)])
    record(profile, [Visit("https://a.example/", visited_at=ago(3))])
    assert forget(profile, target) == Forgotten(pages=2100, visits=2100)
    assert history.status(profile.db) == (1, 1, 1)
