from datetime import UTC, datetime, timedelta

import pytest

from hearth.actions.rules import PageEdit, edit_page
from hearth.learning.forgetting import Target, forget
from hearth.learning.intake import MAX_TEXT_LENGTH, PAUSED, record
from hearth.store import filings, history, skiplist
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


VIDEO = "https://www.youtube.com/watch?v=Qq1Ww2Ee3Rr"
TWINS = ["https://youtu.be/Qq1Ww2Ee3Rr", f"{VIDEO}&t=40s".replace("www", "m")]


def on_days(urls):
    return [Visit(url, visited_at=NOON + timedelta(days)) for days, url in enumerate(urls)]


def test_twins_are_one_page_that_opens_at_an_address_that_was_given(profile):
    record(profile, on_days(TWINS))
    assert stored(profile, "url") == TWINS[:1]
    record(profile, on_days([*TWINS, VIDEO, TWINS[0]]))
    assert (stored(profile, "url"), stored(profile, "site")) == ([VIDEO], ["youtube.com"])
    assert history.status(profile.db)[:2] == (4, 1)


@pytest.mark.parametrize("target", [Target(url=VIDEO), Target(site="youtube.com")])
def test_twins_are_forgotten_by_the_plain_address(profile, target):
    record(profile, on_days(TWINS))
    edit_page(profile.db, PageEdit(TWINS[0], rating=2))
    assert edit_page(profile.db, PageEdit(TWINS[1], rating=5)).previous.rating == 2
    gone = forget(profile, target)
    assert (gone.pages, gone.visits, gone.decisions) == (1, 2, 1)
    assert record(profile, on_days(TWINS)).skipped == {"forgotten earlier": 2}


def test_the_skip_list_covers_twins(profile):
    skiplist.add(profile.db, "youtube.com")
    assert record(profile, on_days(TWINS)).skipped == {"on the skip list": 2}


def test_a_click_hop_is_neither_a_page_nor_a_referrer(profile):
    hop = "https://www.google.com/goto?url=CAESZAHuR6pN"
    record(profile, [Visit(hop), Visit("https://a.example/", referrer=hop)])
    assert stored(profile, "url") == ["https://a.example/"]
    assert stored(profile, "referrer_site", "visits") == [None]


def after(delay, **details):
    return Visit("https://a.example/", visited_at=NOON + timedelta(seconds=delay), **details)


@pytest.mark.parametrize("order", [1, -1])
def test_reports_of_one_visit_are_merged_in_either_order(profile, order):
    extension = after(4.25, seconds=90), True
    browser = after(0.123456, query="owls"), False
    activity = after(1, source="activity"), False
    reports = [extension, browser, activity][::order] * 2
    assert [record(profile, [one], live=live).visits for one, live in reports] == [1] + [0] * 5
    details = "SELECT seconds, text FROM visits JOIN queries ON id = query_id"
    assert profile.db.rows(details) == [(90, "owls")]


def test_an_export_that_cuts_times_short_repeats_no_visit(profile):
    assert record(profile, [after(0.123456), after(0.123), after(0)]).visits == 1


@pytest.mark.parametrize(
    "visits",
    [
        [after(0.5), after(1.25)],
        [after(0), after(60, source="live")],
        [after(0, query="owls"), after(2, query="barn owls", source="live")],
    ],
    ids=["one source", "later", "two searches"],
)
def test_visits_that_stay_two(profile, visits):
    assert [record(profile, visits).visits for _ in range(2)] == [2, 0]


def test_a_rating_given_to_a_twin_counts_for_the_page(profile):
    record(profile, on_days([VIDEO]))
    edit_page(profile.db, PageEdit(TWINS[0], rating=5))
    assert [page.rating for page in filings.unlearned(profile.db, 10)] == [5]
