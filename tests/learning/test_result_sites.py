import pytest

from driving import results, wait_until
from hearth.engines import Query
from hearth.learning.forgetting import Target, forget
from hearth.learning.intake import record, record_search
from hearth.recommend.dismissals import set_dismissed
from hearth.search.request import SearchRequest
from hearth.store import impressions, pairings, skiplist
from hearth.store.pairings import Role
from hearth.visit import Visit

QUERY = "grey heron habitat"


@pytest.fixture
def search(hearth, engine):
    engine.answer = lambda query, page: results("Herons", "Egrets", "Bitterns") * (page == 1)

    async def search(text=QUERY, *, private=False, is_recorded=True):
        hearth.note_shown(await hearth.searcher.search(SearchRequest(Query(text), private=private)))
        if is_recorded:
            record_search(hearth.profile, text)
        hearth.result_sites.save()
        hearth.learner.drain()

    return search


def offered(hearth, asked=False):
    return [find.site for find in hearth.advisor.discover(0, hearth.visibility(asked=asked))]


async def test_unopened_results_are_offered(hearth, search):
    record(hearth.profile, [Visit("https://site0.example/", "Herons and other wading birds")])
    assert offered(hearth) == []
    await search()
    assert offered(hearth) == ["site1.example", "site2.example"]


async def test_private_and_unrecorded_searches_store_nothing(hearth, search):
    await search(private=True)
    await search("bittern call", is_recorded=False)
    assert impressions.result_sites(hearth.profile.db) == []


async def test_sealed_searches_offer_nothing_even_when_asked(hearth, search):
    await search("insulin doses for type 2 diabetes")
    assert offered(hearth) == offered(hearth, asked=True) == []


async def test_skipped_and_forgotten_sites_are_not_kept(hearth, profile, search):
    skiplist.add(profile.db, "site0.example")
    await search()
    forget(profile, Target(site="site1.example"))
    assert [row.site for row in impressions.result_sites(profile.db)] == ["site2.example"]
    forget(profile, Target(query=QUERY))
    assert impressions.result_sites(profile.db) == []


async def test_a_dismissed_search_leaves_discover_and_the_completions(hearth, profile, search):
    await search()
    assert hearth.personaliser.suggestions("grey", hearth.visibility()) == [QUERY]
    set_dismissed(profile.db, "query", QUERY, dismissed=True)
    assert hearth.personaliser.suggestions("grey", hearth.visibility()) == offered(hearth) == []


def test_a_search_only_device_adds_nothing(server, engine):
    engine.answer = lambda query, page: results("Herons") * (page == 1)
    hearth, device = server.hearth, pairings.add(server.state.pairings, "A television", Role.SEARCH)
    record_search(hearth.profile, "herons")
    headers = {"Authorization": f"Bearer {device.token}"}
    assert server.fetch("GET", "/search?q=herons&format=json", None, headers).status == 200
    hearth.result_sites.save()
    assert impressions.result_sites(hearth.profile.db) == []
    server.search("herons")
    wait_until(lambda: impressions.result_sites(hearth.profile.db))
