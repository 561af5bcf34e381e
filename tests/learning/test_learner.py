from datetime import UTC, datetime, timedelta

import pytest

from hearth.learning.intake import record
from hearth.ranking.worth import HALF_LIFE_DAYS
from hearth.store import filings, history, pages
from hearth.topics import DOUBTFUL
from hearth.visit import Visit
from histories import pages_with

NOON = datetime(2026, 12, 1, 12, tzinfo=UTC)
URL = "https://a.example/p"
LEOPARD = "Snow leopard: habitat, diet and threats to this wild cat"


def learn(hearth, *visits):
    record(hearth.profile, visits)
    hearth.learner.drain()
    return pages.by_key(hearth.profile.db, ["a.example/p"]).get("a.example/p")


def test_a_page_is_filed_and_indexed(hearth):
    page = learn(hearth, Visit(URL, LEOPARD))
    assert page.topic == "Science/Biology/Wildlife"
    assert pages_with(hearth.profile.db, "leopard") == [page]
    assert history.pending(hearth.profile.db) == 0


@pytest.mark.parametrize(
    ("visits", "worth"),
    [
        ([Visit(URL, visited_at=NOON)], 1),
        ([Visit(URL, visited_at=NOON, query="a search")], 2),
        ([Visit(URL, visited_at=NOON, seconds=3600)], 3),
        ([Visit(URL, visited_at=NOON), Visit(URL, bookmark=True)], 4),
        ([Visit(URL, visited_at=NOON - timedelta(days)) for days in (0, HALF_LIFE_DAYS)], 1.5),
    ],
)
def test_worth(hearth, visits, worth):
    learn(hearth, *visits)
    assert hearth.profile.db.value("SELECT worth FROM filings") == pytest.approx(worth)


def test_an_old_bookmark_counts_as_read_when_it_was_added_and_its_note_is_found(hearth):
    added = NOON.replace(year=2016)
    page = learn(hearth, Visit(URL, LEOPARD, "for the school talk", added, bookmark=True))
    assert page.last_at == added.timestamp()
    assert pages_with(hearth.profile.db, "school") == [page]


@pytest.mark.parametrize(
    "url",
    [
        "https://support.mozilla.org/de/products/firefox?utm_source=x",
        "https://www.mozilla.org/contribute/",
        "https://getfedora.org/",
    ],
)
def test_a_bookmark_that_came_with_the_browser_counts_only_once_it_is_opened(hearth, url):
    def learned(visit):
        learn(hearth, visit)
        return hearth.profile.db.rows("SELECT topic IS NOT NULL, worth FROM filings")

    assert learned(Visit(url, LEOPARD, bookmark=True)) == [(False, 0)]
    assert learned(Visit(url, visited_at=NOON)) == [(True, 4)]


def test_a_new_title_does_not_unseal_a_page_but_the_user_can(hearth):
    policy = hearth.profile.policy()
    assert policy.is_sealed(learn(hearth, Visit(URL, "Insulin doses in type 1 diabetes")).topic)
    assert policy.is_sealed(learn(hearth, Visit(URL, LEOPARD, visited_at=NOON)).topic)
    filings.move(hearth.profile.db, "a.example/p", "Food")
    assert learn(hearth).topic == "Food"


def test_without_a_model_pages_stay_unfiled_and_can_be_found(hearth, tmp_path):
    hearth.profile.config.update({"ranking.model": str(tmp_path / "nowhere")})
    page = learn(hearth, Visit(URL, LEOPARD))
    assert page.topic is None
    assert pages_with(hearth.profile.db, "leopard") == [page]
    assert "nowhere" in hearth.models.problem


def test_refiling_offers_a_way_out_of_a_seal_and_takes_none(hearth):
    db = hearth.profile.db
    learn(hearth, Visit(URL, LEOPARD))
    db.run("UPDATE filings SET topic = 'Adult', model = 'an earlier classifier'")
    hearth.learner.catch_up()
    assert learn(hearth).topic == "Adult"
    assert db.value("SELECT proposed_topic FROM filings") == "Science/Biology/Wildlife"


def test_a_doubt_ends_when_the_page_can_be_read(hearth):
    assert learn(hearth, Visit(URL, "Der Schneeleopard und seine Beute")).topic == DOUBTFUL
    assert learn(hearth, Visit(URL, LEOPARD, visited_at=NOON)).topic == "Science/Biology/Wildlife"


def test_a_page_is_indexed_by_the_rules_of_its_language(hearth):
    learn(hearth, Visit(URL, "Die schönsten Wanderungen mit Kindern und Hunden"))
    indexed = hearth.profile.db.value("SELECT title FROM page_terms").split()
    assert {"kind", "hund", "kindern"} <= set(indexed)


@pytest.mark.parametrize("days_ago", [(1, 2, 3), (3, 2, 1), (2, 1, 3)])
def test_the_newest_pages_are_learned_first_whatever_the_order_of_the_file(profile, days_ago):
    def waiting():
        return [page.title for page in filings.unlearned(profile.db, 10)]

    visits = [Visit(f"{URL}{n}", str(n), visited_at=NOON - timedelta(n)) for n in days_ago]
    record(profile, [*visits, Visit(URL, "undated")])
    assert waiting() == ["1", "2", "3", "undated"]
    record(profile, [Visit(f"{URL}3")], live=True)
    assert waiting() == ["3", "1", "2", "undated"]

    profile.db.run("DELETE FROM pending")
    history.queue(profile.db, profile.db.column("SELECT id FROM pages"))
    assert waiting() == ["3", "1", "2", "undated"]
