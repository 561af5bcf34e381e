import time

import pytest
from msgspec.structs import replace

from driving import results
from hearth.actions.clicks import record_click
from hearth.engines import Query
from hearth.learning.forgetting import Target, forget
from hearth.learning.intake import PAUSED
from hearth.search.request import SearchRequest
from hearth.store import history, impressions, skiplist, visits
from hearth.store.erasure import erasing
from hearth.visit import Visit

QUERY = "grey heron habitat"


@pytest.fixture
def search(hearth, engine):
    engine.answer = lambda query, page: results("Herons", "Egrets", "Bitterns") * (page == 1)
    return lambda **wishes: hearth.searcher.search(SearchRequest(Query(QUERY), **wishes))


def click(profile, outcome, number, shown=None):
    visit = Visit(f"https://site{number}.example/", query=QUERY, rank=40, engine_rank=41)
    return record_click(profile, visit, outcome, shown)


async def test_the_order_on_the_screen_is_recorded(profile, search):
    click(profile, await search(), 2, shown=[3, 1, 3, 99])
    [(_, query, _, _, impression)] = impressions.clicks(profile.db)
    assert (query, impression.chosen) == (QUERY, 0)
    assert [(shown.rank, shown.engine_rank) for shown in impression.results] == [(3, 3), (1, 1)]
    assert impression.results[0].contributions[0] < impression.results[1].contributions[0]


async def test_a_hinted_result_has_no_engine_rank(profile, search):
    outcome = await search()
    click(profile, replace(outcome, hits=[replace(outcome.hits[0], hinted=True)]), 0)
    assert impressions.clicks(profile.db)[0].impression.results[0].engine_rank is None
    assert (history.status(profile.db).visits, visits.newest_ranks(profile.db, 9)) == (1, [])


async def test_a_double_click_counts_once(profile, search):
    outcome = await search()
    assert [click(profile, outcome, number).visits for number in (0, 0, 1)] == [1, 0, 1]
    assert len(impressions.clicks(profile.db)) == history.status(profile.db).visits == 2
    assert click(profile, await search(), 0).visits == 1


async def test_nothing_is_recorded_if_private_skipped_or_paused(profile, search):
    click(profile, await search(private=True), 0)
    skiplist.add(profile.db, "site1.example")
    click(profile, await search(), 1)
    PAUSED.set(profile.db, True)
    click(profile, await search(), 2)
    assert (history.status(profile.db).visits, impressions.clicks(profile.db)) == (0, [])


async def test_only_the_newest_clicks_are_kept(profile, search, monkeypatch):
    monkeypatch.setattr(impressions, "KEPT_IMPRESSIONS", 2)
    outcome = await search()
    for number in range(3):
        click(profile, outcome, number)
    assert [one.impression.chosen for one in impressions.clicks(profile.db)] == [1, 2]


@pytest.mark.parametrize(
    "target",
    [Target(site="site0.example"), Target(url="https://site0.example/"), Target(query=QUERY)],
)
async def test_a_click_is_forgotten_with_its_page_or_query(profile, search, target):
    click(profile, await search(), 0)
    forget(profile, target)
    assert impressions.clicks(profile.db) == []


async def test_a_click_is_forgotten_with_its_time(profile, search, clock):
    click(profile, await search(), 0)
    clock.advance(3600)
    click(profile, await search(), 0)
    with erasing(profile.db) as erasure:
        erasure.since(time.time() - 60)
    assert len(impressions.clicks(profile.db)) == 1
