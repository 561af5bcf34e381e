import asyncio
import threading

import pytest

from driving import results
from hearth.engines import Failure, Query
from hearth.errors import HearthError
from hearth.learning.forgetting import Target, forget
from hearth.learning.intake import record
from hearth.search.request import MAX_PAGE, SearchRequest
from hearth.store import rules
from hearth.visit import Visit

JAGUAR = results(
    *(f"Jaguar {model} for sale: used luxury car prices" for model in ("XF", "XE", "XJ", "XK")),
    "Jacksonville Jaguars football tickets and schedule",
    "Fender Jaguar electric guitar review",
    "Jaguar: habitat and diet of the largest wild cat of the Americas",
)
CAT = JAGUAR[-1]["url"]
WILDLIFE = [
    Visit(f"https://nature.example/{cat}", f"The {cat}: habitat and diet of a wild predator")
    for cat in ("leopard", "tiger", "cougar", "cheetah")
]
HUNDRED = results(*(f"Page {number}" for number in range(100)))


def ten_a_page(query, page):
    return HUNDRED[(page - 1) * 10 : page * 10]


def ask(hearth, text="jaguar", patience=None, **options):
    return hearth.searcher.search(SearchRequest(Query(text), **options), patience)


def urls(outcome):
    return [hit.result.url for hit in outcome.hits]


def learn(hearth, visits):
    record(hearth.profile, visits, live=True)
    hearth.learner.drain()


@pytest.fixture
def naturalist(hearth, engine):
    engine.answer = lambda query, page: JAGUAR if page == 1 else []
    learn(hearth, WILDLIFE)
    return hearth


async def test_the_readers_sense_comes_first_with_a_reason(naturalist):
    first = (await ask(naturalist)).hits[0]
    assert (first.result.url, first.rank, first.engine_rank) == (CAT, 1, 7)
    assert "Wildlife" in " ".join(first.why)


async def test_a_lens_can_take_an_interest_away(naturalist):
    assert urls(await ask(naturalist, without="Science")) == [result["url"] for result in JAGUAR]
    assert urls(await ask(naturalist, only="Science"))[0] == CAT


async def test_a_private_search_is_in_the_engines_order(naturalist):
    outcome = await ask(naturalist, "jaguar cat", private=True)
    assert urls(outcome) == [result["url"] for result in JAGUAR]
    assert not outcome.local_results.history


async def test_ranking_again_sends_nothing_and_sees_the_change(naturalist, engine):
    await ask(naturalist)
    requests = len(engine.log)
    rules.write(naturalist.profile.db, "site6.example", "block")
    rules.write(naturalist.profile.db, "site5.example", "pin")
    rules.write(naturalist.profile.db, "site0.example", "lower")
    outcome = await ask(naturalist)
    assert len(engine.log) == requests
    assert (urls(outcome)[0], urls(outcome)[-1]) == (JAGUAR[5]["url"], JAGUAR[0]["url"])
    assert (CAT in urls(outcome), outcome.blocked) == (False, 1)


async def test_simultaneous_searches_share_one_retrieval(hearth, engine):
    engine.answer = ten_a_page
    first, second = await asyncio.gather(ask(hearth), ask(hearth))
    assert urls(first) == urls(second) == [result["url"] for result in HUNDRED[:50]]
    assert sorted(request.page for request in engine.log) == [1, 2, 3, 4, 5]


async def test_more_results_go_on_without_repeats(hearth, engine):
    engine.answer = lambda query, page: [HUNDRED[0], *ten_a_page(query, page)][-10 - (page > 5) :]
    assert (await ask(hearth)).has_more
    more = await ask(hearth, page=2)
    assert urls(more) == [result["url"] for result in HUNDRED[50:]]
    assert (more.hits[0].rank, more.hits[0].engine_rank) == (51, 51)


async def test_later_pages_do_not_hold_up_an_impatient_search(hearth, engine):
    release = threading.Event()
    engine.answer = lambda query, page: (page == 1 or release.wait(30)) and ten_a_page(query, page)
    early = await ask(hearth, patience=0.01)
    assert (len(early.hits), early.complete) == (10, False)
    release.set()
    whole = await ask(hearth)
    assert (len(whole.hits), whole.complete, len(engine.log)) == (50, True, 5)
    assert await hearth.searcher.recall(early.id) is early


async def test_a_failure_on_a_later_page_keeps_the_earlier_ones(hearth, engine):
    engine.answer = lambda query, page: ten_a_page(query, page) if page < 3 else (500, b"")
    outcome = await ask(hearth)
    assert (len(outcome.hits), outcome.failure.kind) == (20, Failure.UNAVAILABLE)


async def test_own_pages_show_when_the_engine_fails_and_it_is_then_left_alone(naturalist, engine):
    engine.answer = lambda query, page: (429, b"slow down")
    outcome = await ask(naturalist, "tiger")
    assert (outcome.failure.kind, outcome.sent) == (Failure.RATE_LIMITED, ["tiger"])
    assert [page.url for page in outcome.local_results.history] == ["https://nature.example/tiger"]
    assert ((await ask(naturalist, "tiger")).sent, len(engine.log)) == ([], 1)


async def test_sealed_pages_show_only_for_a_sealed_query(hearth):
    learn(hearth, [Visit("https://clinic.example/", "Travel with type 1 diabetes and insulin")])
    assert not (await ask(hearth, "travel")).local_results.history
    assert (await ask(hearth, "diabetes")).local_results.history


@pytest.mark.parametrize(
    ("title", "query"),
    [
        ("東京のラーメン屋を巡る", "東京 ラーメン"),
        ("Цена на железо выросла", "ЦЕНА ЖЕЛЕЗА"),
        ("ร้านอาหารไทยในกรุงเทพ", "ร้านอาหารไทย"),
        ("Café crème recipes", "cafe"),
        ("Templates in C++", 'c++ AND "'),
    ],
)
async def test_own_pages_in_any_script(hearth, title, query):
    learn(hearth, [Visit("https://read.example/", title)])
    assert [page.title for page in (await ask(hearth, query)).local_results.history] == [title]


async def test_an_engine_that_is_not_set_up_is_named(hearth):
    with pytest.raises(HearthError, match=r"'brave'.*searxng"):
        await ask(hearth, engine="brave")


async def test_more_results_are_asked_for_again_after_a_failure(hearth, engine):
    engine.answer = lambda query, page: ten_a_page(query, page) if page <= 5 else (500, b"")
    await ask(hearth)
    assert (await ask(hearth, page=2)).failure
    engine.answer = ten_a_page
    assert urls(await ask(hearth, page=2)) == [result["url"] for result in HUNDRED[50:]]


async def test_the_last_page_offers_no_more(hearth, engine):
    engine.answer = lambda query, page: [
        {"url": f"https://a.example/{page}/{number}"} for number in range(50)
    ]
    assert not (await ask(hearth, page=MAX_PAGE, private=True)).has_more


async def test_only_forgetting_the_query_itself_makes_it_go_out_again(naturalist, engine):
    await ask(naturalist, "tiger")
    engine.log.clear()
    forget(naturalist.profile, Target(site="nature.example"))
    assert ((await ask(naturalist, "tiger")).local_results.history, engine.log) == ([], [])
    forget(naturalist.profile, Target(query="tiger"))
    await ask(naturalist, "tiger")
    assert engine.log


async def test_a_query_forgotten_while_pages_are_coming_is_not_logged(hearth, engine):
    release = threading.Event()
    engine.answer = lambda query, page: (page == 1 or release.wait(30)) and ten_a_page(query, page)
    await ask(hearth, patience=0.01)
    forget(hearth.profile, Target(query="Jaguar"))
    release.set()
    await hearth.searcher.close()
    assert (len(engine.log), hearth.profile.db.rows("SELECT * FROM requests")) == (5, [])


async def test_a_hint_is_given_up_rather_than_waiting_for_another_writer(naturalist, engine):
    naturalist.profile.config.update({"privacy.threshold": 1})
    learn(
        naturalist, [Visit(f"https://b.example/{n}", "Jaguar, a wild predator") for n in range(3)]
    )
    engine.answer = lambda query, page: JAGUAR[:-1]
    with naturalist.profile.db.transaction():
        outcome = await ask(naturalist)
    assert (outcome.sent, "ledger" in outcome.disclosure.withheld) == (["jaguar"], True)
