"""Which engines a search asks, how deep, and what happens when they fail."""

import threading
from itertools import count

import pytest

from driving import free_port, results
from engines.dialects import CHALLENGE, dialect_of
from hearth.engines import Failure, paging
from hearth.search.retrieval import failover
from hearth.store import ledger
from privacy.world import first_page_only, learn, listing, search, set_threshold, ten_interests
from standins import SearxngStandIn, WebServer, rate_limited

HUNDRED = results(*(f"Jaguar number {number}" for number in range(100)))
DOWN = 503, b""


def ten_a_page(query, page):
    return HUNDRED[(page - 1) * 10 : page * 10]


def urls(found):
    return (
        [one["url"] for one in found]
        if isinstance(found, list)
        else [hit.result.url for hit in found.hits]
    )


def pages_asked(engine):
    return sorted(request.page for request in engine.log)


def use(hearth, *engines, **settings):
    listed = [{"kind": "searxng", "url": engine.url} | settings for engine in engines]
    hearth.profile.config.update({"engines": listed})


@pytest.fixture
def spare(hearth, engine):
    with SearxngStandIn(ten_a_page) as spare:
        use(hearth, engine, spare)
        yield spare


@pytest.fixture
def release():
    """Stand-ins wait for this to seem silent."""
    event = threading.Event()
    yield event
    event.set()


async def test_a_clear_search_costs_one_request_and_more_results_go_on(hearth, engine):
    engine.answer, query = ten_a_page, "how to oil a wooden chopping board"
    first = await search(hearth, query)
    assert (urls(first), first.has_more, len(engine.log)) == (urls(HUNDRED[:10]), True, 1)
    more = await search(hearth, query, page=2)
    assert (urls(more), more.hits[0].rank) == (urls(HUNDRED[10:60]), 11)
    assert pages_asked(engine) == [1, 2, 3, 4, 5, 6]


async def test_the_deeper_pages_and_the_hint_share_one_round_trip(hearth, engine):
    learn(hearth, ten_interests())
    all_asked, first_page = threading.Barrier(5, timeout=30), listing()

    def answer(query, page):
        if (query, page) == ("jaguar", 1):
            return first_page
        all_asked.wait()
        return ten_a_page(query, page + 1)

    engine.answer = answer
    outcome = await search(hearth, "jaguar")
    assert (len(outcome.hits), len(outcome.sent), outcome.failure) == (60, 2, None)


async def test_twenty_searches_ten_seconds_apart_all_get_results(hearth, clock):
    dialect = dialect_of("duckduckgo")

    def endless(received):
        page = dialect.page_asked(received.fields)
        body = dialect.render(dialect.hits(range(10 * page, 10 * page + 10)), 1)
        return 200, body.replace(b'name="s" value="10"', b'name="s" value="%d"' % (10 * page))

    with WebServer(rate_limited(endless, (202, CHALLENGE), requests=12, seconds=60)) as engine:
        use(hearth, engine, kind="duckduckgo")
        outcomes = []
        for number in range(20):
            outcomes.append(await search(hearth, f"jaguar{number}"))
            clock.advance(10)
    assert [(bool(outcome.hits), outcome.failure) for outcome in outcomes] == [(True, None)] * 20
    assert (len(outcomes[0].hits), len(outcomes[2].hits), outcomes[2].has_more) == (40, 10, True)


@pytest.mark.parametrize(("settings", "requests"), [({}, 20), ({"requests_per_minute": 12}, 8)])
async def test_searxng_is_paced_only_if_the_user_asks(hearth, engine, settings, requests):
    engine.answer = ten_a_page
    use(hearth, engine, **settings)
    for number in range(4):
        await search(hearth, f"jaguar{number}")
    assert len(engine.log) == requests


async def test_a_hint_for_which_there_is_no_room_is_not_charged(hearth, engine):
    learn(hearth, ten_interests())
    engine.answer = first_page_only(listing())
    use(hearth, engine, requests_per_minute=4)
    assert "many requests" in (await search(hearth, "jaguar")).disclosure.withheld
    assert (len(ledger.disclosures(hearth.profile.db)), {r.query for r in engine.log}) == (
        0,
        {"jaguar"},
    )


@pytest.mark.parametrize("answer", [ten_a_page, lambda query, page: []], ids=["results", "none"])
async def test_the_next_engine_hears_nothing_while_the_first_is_well(hearth, engine, spare, answer):
    engine.answer = answer
    assert (len((await search(hearth, "jaguar")).reports), spare.log) == (1, [])


async def test_the_next_engine_answers_when_the_first_fails(hearth, engine, spare):
    engine.answer = lambda query, page: DOWN
    outcome = await search(hearth, "jaguar")
    assert (urls(outcome), outcome.source.name) == (urls(HUNDRED[:50]), "searxng-2")
    assert outcome.as_json()["unresponsive_engines"] == [["searxng", "unavailable"]]
    await search(hearth, "jaguar", without="Science")
    assert (len(engine.log), len(spare.log)) == (1, 5)


async def test_an_engine_that_the_user_picked_has_no_spare(hearth, engine, spare):
    engine.answer = lambda query, page: DOWN
    assert ((await search(hearth, "jaguar", engine="searxng")).hits, spare.log) == ([], [])


async def test_an_engine_that_the_user_did_not_list_is_not_asked(hearth, engine):
    engine.answer = lambda query, page: DOWN
    assert [one.source.name for one in (await search(hearth, "jaguar")).reports] == ["searxng"]


async def test_a_silent_engine_is_overtaken(hearth, engine, spare, release, monkeypatch):
    monkeypatch.setattr(failover, "SILENCE_SECONDS", 0.5)
    engine.answer = lambda query, page: release.wait(30) and []
    outcome = await search(hearth, "jaguar")
    assert (len(outcome.hits), outcome.reports[0].failure.kind) == (50, Failure.TIMEOUT)
    assert outcome.reports[0].sent == ["jaguar"]


async def test_a_slow_engine_is_still_used_if_the_next_fails(
    hearth, engine, spare, release, monkeypatch
):
    monkeypatch.setattr(failover, "SILENCE_SECONDS", 0.05)
    engine.answer = lambda query, page: release.wait(30) and ten_a_page(query, page)
    spare.answer = lambda query, page: release.set() or DOWN
    outcome = await search(hearth, "jaguar")
    assert (len(outcome.hits), outcome.source.name) == (50, "searxng")


async def test_the_hint_and_its_charge_go_to_the_engine_that_answered(hearth, engine, spare):
    learn(hearth, ten_interests())
    engine.answer, spare.answer = lambda query, page: DOWN, first_page_only(listing())
    outcome = await search(hearth, "jaguar")
    assert [len(report.sent) for report in outcome.reports] == [1, 2]
    charged = [entry.operator for entry in ledger.disclosures(hearth.profile.db)]
    assert charged == [f"searxng at 127.0.0.1:{spare.port}"]
    logged = [
        ledger.recent_requests(hearth.profile.db, r.source.operator, 9) for r in outcome.reports
    ]
    assert list(map(len, logged)) == [len(engine.log), len(spare.log)]


async def test_several_at_once_are_merged_by_reciprocal_rank(hearth, engine, spare):
    hearth.profile.config.update({"search.engines_at_once": 2})
    a, b, c, d = HUNDRED[:4]
    engine.answer = first_page_only([a, b, c])
    spare.answer = first_page_only([d, c | {"url": c["url"].replace("https://", "http://www.")}])
    merged = (await search(hearth, "jaguar")).as_json()["results"]
    assert [(result["url"], result["engines"]) for result in merged] == [
        (c["url"], ["searxng", "searxng-2"]),
        (a["url"], ["searxng"]),
        (d["url"], ["searxng-2"]),
        (b["url"], ["searxng"]),
    ]


async def test_several_at_once_share_the_depth_and_one_hint(hearth, engine, spare):
    learn(hearth, ten_interests())
    set_threshold(hearth.profile, 1)
    hearth.profile.config.update({"search.engines_at_once": 2})
    engine.answer = spare.answer = lambda q, page: listing() if page == 1 else ten_a_page(q, page)
    await search(hearth, "jaguar")
    assert (pages_asked(engine), pages_asked(spare)) == ([1, 1, 2, 3], [1, 2, 3])
    assert {request.query for request in spare.log} == {"jaguar"}


async def test_a_request_that_never_connected_is_neither_shown_nor_logged(hearth):
    for kind in ("searxng", "duckduckgo"):
        listed = {"kind": kind, "url": f"http://127.0.0.1:{free_port()}"}
        hearth.profile.config.update({"engines": [listed]})
        outcome = await search(hearth, "jaguar")
        assert (outcome.failure.kind, outcome.sent) == (Failure.NETWORK, [])
    assert hearth.profile.db.rows("SELECT * FROM requests") == []


async def test_after_a_stall_searching_again_fetches_only_what_is_missing(
    hearth, engine, release, monkeypatch
):
    monkeypatch.setattr(paging, "DEADLINE_SECONDS", 2)
    engine.answer = lambda query, page: (page != 2 or release.wait(30)) and ten_a_page(query, page)
    stalled = await search(hearth, "jaguar")
    assert (len(stalled.hits), stalled.failure.kind) == (40, Failure.TIMEOUT)
    release.set()
    whole = await search(hearth, "jaguar")
    assert (len(whole.hits), whole.failure, pages_asked(engine)) == (50, None, [1, 2, 2, 3, 4, 5])


async def test_a_hint_that_failed_is_sent_again_at_no_cost(hearth, engine):
    learn(hearth, ten_interests())
    attempts, bare = count(), first_page_only(listing())
    engine.answer = lambda query, page: (
        bare(query, page) if query == "jaguar" else HUNDRED[:1] if next(attempts) else DOWN
    )
    assert (await search(hearth, "jaguar")).failure
    charged, again = ledger.disclosures(hearth.profile.db), await search(hearth, "jaguar")
    assert (again.failure, sum(hit.hinted for hit in again.hits)) == (None, 1)
    assert ledger.disclosures(hearth.profile.db) == charged


async def test_trying_again_reaches_a_paused_first_engine_once(hearth, engine, spare):
    engine.answer = lambda query, page: (429, b"")
    failed = await search(hearth, "jaguar")
    for _ in range(2):
        await hearth.searcher.allow_retry(failed.id)
        latest = await search(hearth, "jaguar")
    assert len(engine.log) == 2
    engine.answer = ten_a_page
    await hearth.searcher.allow_retry(latest.id)
    assert (await search(hearth, "jaguar")).source.name == "searxng"
