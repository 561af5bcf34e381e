import threading

import pytest

from engines.dialects import collect, dialect_of
from hearth.engines import EngineError, Failure, Priority, Query, Result, paging
from hearth.engines.cleaning import MAX_CONTENT, MAX_TITLE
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
        (lambda query, page: numbered(10), 50, 5, 10, True),
        (lambda query, page: numbered(3), 50, 2, 3, True),
        (lambda query, page: numbered(47, page), 50, 1, 47, False),
        (lambda query, page: numbered(20 if page == 1 else 8, page * 9), 50, 3, 36, False),
        (lambda query, page: numbered(25, page) * 2, 50, 1, 25, False),
    ],
    ids=[
        "tens",
        "one request",
        "all at once",
        "request cap",
        "ignores paging",
        "short page",
        "nearly all",
        "two round trips",
        "counts repeats",
    ],
)
async def test_where_it_stops(server, search, answer, wanted, requests, found, exhausted):
    server.answer = answer
    offered = [result for page in range(1, requests + 1) for result in answer("", page)]
    assert urls(await collect(search, wanted)) == list(dict.fromkeys(urls(offered)))[:found]
    assert len(set(urls(offered))) == found
    assert (len(server.log), search.exhausted) == (requests, exhausted)


async def test_more_results_go_on_without_repeats(server, search):
    server.answer = lambda query, page: numbered(1) + numbered(10, page)
    assert urls(await collect(search, 20) + await collect(search, 20)) == urls(numbered(40))
    assert sorted(received.page for received in server.log) == [1, 2, 3, 4]


async def test_deeper_pages_go_side_by_side_and_keep_their_order(server, search):
    all_asked = threading.Barrier(4, timeout=30)

    def answer(query, page):
        if page > 1:
            all_asked.wait()
        return numbered(10, page)

    server.answer = answer
    assert urls(await collect(search)) == urls(numbered(50))


async def test_a_page_that_needs_the_one_before_waits_for_it(server, engine_of):
    server.respond = dialect_of("duckduckgo").serving(per_page=10)
    assert len(await collect(engine_of("duckduckgo").search(Query("jaguar")))) == 20
    assert [received.fields.get("s") for received in server.log] == [None, "10"]


async def test_the_first_page_counts_towards_the_limit_of_deeper_ones(server, search):
    server.answer = lambda query, page: numbered(2, page)
    await collect(search, 1)
    assert len([page async for page in search.pages(48, Priority.DEEPER_PAGE)]) == 4


async def test_a_failure_beyond_the_last_page_is_none(server, search):
    server.answer = lambda query, page: [numbered(10), [], *[(500, b"")] * 3][page - 1]
    assert (len(await collect(search)), search.exhausted) == (10, True)


@pytest.mark.parametrize("kind", [Failure.UNAVAILABLE, Failure.TIMEOUT])
async def test_a_failed_page_costs_only_itself_and_is_asked_for_again(
    server, search, monkeypatch, kind
):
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
    assert (caught.value.kind, len(found)) == (kind, 40)
    assert urls(await collect(search, 1)) == urls(numbered(10, page=3))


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


async def test_half_an_emoji_costs_nothing(server, search):
    server.answer = lambda query, page: [{"url": "https://a.example/", "content": "Cut \ud83d"}]
    assert [result.content for result in await collect(search)] == ["Cut"]
