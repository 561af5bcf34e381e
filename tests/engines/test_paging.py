import asyncio
import threading
import time
from contextlib import aclosing

import pytest

from engines.dialects import collect
from hearth.config import EngineSettings
from hearth.engines import Engine, EngineError, Failure, Query, Result, paging
from hearth.engines.cleaning import MAX_CONTENT, MAX_TITLE
from hearth.errors import StorageError
from standins import SearxngStandIn


def numbered(count, page=1):
    return [{"url": f"https://site{count * (page - 1) + n}.example/"} for n in range(count)]


def urls(results):
    return [result["url"] if isinstance(result, dict) else result.url for result in results]


@pytest.fixture
def server():
    with SearxngStandIn(lambda query, page: numbered(10, page)) as server:
        yield server


@pytest.fixture
def search(engine_of):
    return engine_of("searxng").search(Query("jaguar"))


@pytest.mark.parametrize(
    ("answer", "wanted", "requests", "found", "exhausted"),
    [
        (lambda query, page: numbered(10, page), 50, 5, 50, False),
        (lambda query, page: numbered(10, page), 1, 1, 10, False),
        (lambda query, page: numbered(50, page), 50, 1, 50, False),
        (lambda query, page: numbered(2, page), 50, 5, 10, False),
        (lambda query, page: numbered(10), 50, 2, 10, True),
        (lambda query, page: numbered(25, page) * 2, 50, 1, 25, False),
    ],
    ids=["tens", "one request", "all at once", "request cap", "ignores paging", "counts repeats"],
)
async def test_where_it_stops(server, search, answer, wanted, requests, found, exhausted):
    server.answer = answer
    assert urls(await collect(search, wanted)) == urls(numbered(found))
    assert (len(server.log), search.exhausted) == (requests, exhausted)


async def test_more_results_go_on_without_repeats(server, search):
    server.answer = lambda query, page: numbered(1) + numbered(10, page)
    assert urls(await collect(search, 20) + await collect(search, 20)) == urls(numbered(40))
    assert [received.page for received in server.log] == [1, 2, 3, 4]


async def test_requests_do_not_wait_for_the_reader_and_unread_pages_are_kept(engine_of):
    third_request = asyncio.Event()

    async def before_request(text, page):
        if page == 3:
            third_request.set()

    search = engine_of("searxng").search(Query("jaguar"), before_request)
    async with aclosing(search.pages()) as pages:
        first = await anext(pages)
        await asyncio.wait_for(third_request.wait(), 10)
    assert urls(first + await collect(search, 10)) == urls(numbered(30))


async def test_two_readers_at_once_get_no_repeats(server, search):
    first, second = await asyncio.gather(collect(search, 20), collect(search, 20))
    assert sorted(urls(first + second)) == sorted(urls(numbered(40)))


@pytest.mark.parametrize("kind", [Failure.UNAVAILABLE, Failure.TIMEOUT])
async def test_a_later_fault_comes_after_the_earlier_pages(server, search, monkeypatch, kind):
    monkeypatch.setattr(paging, "DEADLINE_SECONDS", 1)
    over = threading.Event()

    def answer(query, page):
        if page == 3 and not over.is_set():
            over.wait(30 if kind is Failure.TIMEOUT else 0)
            return 502, b""
        return numbered(10, page)

    server.answer, found = answer, []
    with pytest.raises(EngineError) as caught:
        async for page in search.pages():
            found += page
    over.set()
    assert (caught.value.kind, len(found)) == (kind, 20)
    assert urls(await collect(search, 1)) == urls(numbered(10, page=3))


async def test_nothing_is_sent_if_it_cannot_be_logged(server, engine_of):
    async def before_request(text, page):
        raise StorageError("The disk is full.")

    with pytest.raises(StorageError):
        await collect(engine_of("searxng").search(Query("jaguar"), before_request))
    assert server.log == []


@pytest.mark.parametrize(("headers", "pause"), [({}, 180), ({"Retry-After": "900"}, 900)])
async def test_the_cool_down_ends(server, engine_of, monkeypatch, headers, pause):
    engine, start = engine_of("searxng"), time.time()
    server.answer = lambda query, page: (429, b"", headers)
    for elapsed, requests in ((0, 1), (pause - 1, 1), (pause + 1, 2)):
        monkeypatch.setattr(time, "time", lambda elapsed=elapsed: start + elapsed)
        with pytest.raises(EngineError):
            await collect(engine.search(Query("jaguar")))
        assert len(server.log) == requests


async def test_one_page_appears_once_and_links_keep_their_bytes(server, search):
    same = [
        "https://a.example/p?utm_source=x",
        "http://www.a.example/p/",
        "https://A.example/p#top",
    ]
    distinct = ["https://b.example/x%2Fy?k=1%262", "https://b.example/?id=1", "https://b.example/"]
    server.answer = lambda query, page: [{"url": url} for url in same + distinct]
    assert urls(await collect(search)) == ["https://a.example/p", *distinct]


async def test_a_bad_result_costs_only_itself(server, search):
    bad = [None, "text", {"title": "no link"}, {"url": "http://[oops/"}, {"url": "javascript:go()"}]
    server.answer = lambda query, page: [
        *bad,
        {"url": "https://www.a.example/", "title": " ", "content": None},
        {"url": "https://b.example/", "title": "<vector>\n\x1b&amp;", "thumbnail": "https://c.d/"},
        {"url": "https://c.example/", "title": "t" * 9999, "content": "c" * 9999},
    ]
    untitled, marked_up, long = await collect(search)
    assert untitled == Result("https://www.a.example/", "a.example")
    assert marked_up == Result("https://b.example/", "<vector> &amp;")
    assert (len(long.title), len(long.content)) == (MAX_TITLE, MAX_CONTENT)


@pytest.mark.parametrize(
    ("kind", "url", "operator"),
    [
        ("duckduckgo", None, "duckduckgo"),
        ("searxng", "http://127.0.0.1:8888", "searxng at 127.0.0.1:8888"),
        ("searxng", "https://me:login@Searx.example/sub/", "searxng at searx.example:443"),
    ],
)
async def test_operator(client, kind, url, operator):
    engine = Engine(EngineSettings(kind, url), None, client)
    assert engine.operator == operator
    assert "login" not in engine.direct_link(Query("jaguar"))
