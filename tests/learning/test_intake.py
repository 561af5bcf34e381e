from datetime import UTC, datetime, timedelta

import pytest

from hearth.learning.forgetting import Target, forget
from hearth.learning.intake import MAX_TEXT_LENGTH, PAUSED, record
from hearth.store import history, skiplist
from hearth.visit import Visit

NOON = datetime(2026, 12, 1, 12, tzinfo=UTC)


def stored(profile, column, table="pages"):
    return profile.db.column(f"SELECT {column} FROM {table}")


@pytest.mark.parametrize(
    ("visit", "reason"),
    [
        (Visit("file:///etc/hosts"), "not on the public web"),
        (Visit("http://127.0.0.1:8642/search?q=a"), "not on the public web"),
        (Visit("http://10.1.2.3/"), "not on the public web"),
        (Visit("http://wiki/"), "not on the public web"),
        (Visit("http://nas.home.arpa/"), "not on the public web"),
        (Visit("https://mail.google.com/mail/u/0"), "on the skip list"),
        (Visit("https://secure.chase.com/"), "on the skip list"),
        (Visit("https://a.example/", text="x" * (MAX_TEXT_LENGTH + 1)), "characters of text"),
        (Visit("https://a.example/", visited_at=NOON + timedelta(days=40_000)), "in the future"),
    ],
)
def test_visits_that_are_not_recorded(profile, visit, reason):
    tally = record(profile, [visit])
    assert reason in next(iter(tally.skipped))
    assert history.status(profile.db) == (0, 0, 0)


def test_the_same_page_at_the_same_time_is_one_visit(profile):
    spellings = ["https://a.example/p", "http://www.a.example/p/?utm_source=x#top"]
    assert record(profile, [Visit(url, visited_at=NOON) for url in spellings]).visits == 1
    assert record(profile, [Visit(spellings[0], visited_at=NOON, seconds=90)]).visits == 0
    assert stored(profile, "seconds", "visits") == [90]


def test_an_undated_visit_repeats_only_when_live(profile):
    visit = Visit("https://a.example/")
    assert [record(profile, [visit]).visits for _ in range(2)] == [1, 0]
    assert [record(profile, [visit], live=True).visits for _ in range(2)] == [1, 1]


def test_secrets_never_reach_the_store(profile):
    url = "https://me:hunter2@a.example/p?id=7&access_token=abc#access_token=abc"
    record(profile, [Visit(url, referrer="https://b.example/reset?token=abc")])
    assert stored(profile, "url") == ["https://a.example/p?id=7"]
    assert stored(profile, "referrer_site", "visits") == ["b.example"]


def test_a_results_page_counts_and_yields_its_query_but_teaches_nothing(profile):
    record(profile, [Visit("https://duckduckgo.com/?q=snow+leopard", "snow leopard", "Results")])
    assert history.status(profile.db).visits == 1
    assert stored(profile, "text", "queries") == ["snow leopard"]
    assert stored(profile, "page_id", "pending") == []


def test_the_newest_visit_names_the_page(profile):
    def visit(title, days, **rest):
        return Visit("https://a.example/", title, visited_at=NOON + timedelta(days), **rest)

    record(profile, [visit("New", 2), visit("Old", 1), visit("My bookmark", 3, bookmark=True)])
    assert stored(profile, "title") == ["New"]


def test_pause_stops_live_visits_but_not_imports(profile):
    PAUSED.set(profile.db, True)
    visit = Visit("https://a.example/")
    assert (record(profile, [visit], live=True).visits, record(profile, [visit]).visits) == (0, 1)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda profile: PAUSED.set(profile.db, True), "made while learning is paused"),
        (lambda profile: skiplist.add(profile.db, "a.example"), "on the skip list"),
        (lambda profile: forget(profile, Target(site="a.example")), "forgotten earlier"),
    ],
)
def test_what_the_user_does_while_visits_are_being_read_still_counts(profile, change, reason):
    def visits():
        yield Visit("https://a.example/")
        change(profile)

    assert record(profile, visits(), live=True).skipped == {reason: 1}


@pytest.mark.parametrize(
    ("referrer", "query", "kept"),
    [
        ("https://drive.google.com/drive/search?q=divorce", "divorce", []),
        ("https://kagi.com/search?q=divorce", None, []),
        ("http://wiki.internal/find?text=layoffs", "layoffs", []),
        ("https://duckduckgo.com/?q=owls", None, ["owls"]),
        ("http://127.0.0.1:8642/search?q=owls", "owls", ["owls"]),
    ],
)
def test_words_typed_into_an_unrecorded_site_are_not_stored(profile, referrer, query, kept):
    skiplist.add(profile.db, "kagi.com")
    assert record(profile, [Visit("https://a.example/", referrer=referrer, query=query)]).visits
    assert stored(profile, "text", "queries") == kept
