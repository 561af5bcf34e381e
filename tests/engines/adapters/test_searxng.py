"""SearXNG's query syntax, also against the real thing: Debian's searx, with one stand-in engine."""

from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.dialects import collect
from hearth.config import EngineSettings
from hearth.engines import KINDS, Engine, EngineError, Failure, Query, Result
from peer import running_searx
from standins import SearxngStandIn

SHIELDED = {
    "tent <200": 'tent "<200"',
    "vim :wq meaning": 'vim ":wq" meaning',
    "!images ?images :english": '"!images" "?images" ":english"',
    "bash !! !!w": 'bash "!!" "!!w"',
    '"tent <200 grams" :de': '"tent \'<200\' grams" ":de"',
}
INTACT = [
    "what does ! mean in rust",
    '"exact words" -not site:a.example',
    '"tent <200" a != b ::before <vector> : ? <',
    "F# & C++ 50% off 東京",
]
CASES = [*SHIELDED.items(), *zip(INTACT, INTACT, strict=True)]


@pytest.mark.parametrize(("typed", "sent"), CASES)
async def test_shielding(engine_of, typed, sent):
    assert engine_of("searxng").on_the_wire(Query(typed)) == sent


@given(st.text("ab2 !?:<\"'", max_size=20))
def test_shielding_only_adds_quotes_and_leaves_a_hint_apart(text):
    quoted, no_quotes = KINDS["searxng"].quote_commands, str.maketrans("", "", "\"'")
    assert quoted(text).translate(no_quotes) == text.translate(no_quotes)
    assert quoted(f"{text} wildlife") == f"{quoted(text)} wildlife"


@pytest.fixture(scope="module")
def upstream():
    def answer(query, page):
        if query == "broken":
            return 500, b""
        # searx turns the HTML of its engines into text.
        found = {"url": f"https://a.example/{page}", "title": "&lt;vector&gt;", "content": "a & b"}
        return [found] if page <= 2 else []

    with SearxngStandIn(answer) as upstream:
        yield upstream


@pytest.fixture(scope="module")
def searx_url(upstream):
    with running_searx(upstream) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def searx(searx_url, client):
    return Engine(EngineSettings("searxng", searx_url), None, client)


async def test_real_searx_gives_pages_of_plain_text(searx):
    paging = searx.search(Query("jaguar", language="en"))
    expected = [Result(f"https://a.example/{page}", "<vector>", "a & b") for page in (1, 2)]
    assert await collect(paging) == expected
    assert paging.exhausted


@pytest.mark.parametrize(("typed", "sent"), CASES)
async def test_real_searx_swallows_no_word(searx, upstream, typed, sent):
    assert await collect(searx.search(Query(typed)), 1)
    assert upstream.log[-1].query == sent


async def test_real_searx_with_its_engine_down(searx):
    with pytest.raises(EngineError) as caught:
        await collect(searx.search(Query("broken")))
    assert caught.value.kind is Failure.UNAVAILABLE


async def test_its_limiter_gets_the_headers_that_it_wants(server, engine_of):
    server.respond = lambda received: (200, {"results": []})
    await collect(engine_of("searxng").search(Query("jaguar")))
    assert (
        server.log[0].headers["Accept-Language"] and "text/html" in server.log[0].headers["Accept"]
    )


@pytest.mark.parametrize(
    ("down", "timed", "is_outage"),
    [
        ([], [], False),
        (["brave"], ["google", "mojeek", "wikipedia"], False),
        (["brave"], ["brave"], True),  # older versions time the engines that fail, too
        (["brave", "google", "mojeek"], ["wikipedia", "ddg definitions"], True),
    ],
)
async def test_no_results_are_an_outage_only_if_half_its_engines_are_down(
    server, engine_of, down, timed, is_outage
):
    timings = ", ".join(f"total_{n}_{name};dur=9.5" for n, name in enumerate(timed))
    answer = {"results": [], "unresponsive_engines": [[name, "timeout"] for name in down]}
    server.respond = lambda received: (200, answer, {"Server-Timing": f"total;dur=20, {timings}"})
    with pytest.raises(EngineError) if is_outage else nullcontext():
        assert await collect(engine_of("searxng").search(Query("zzyzx"))) == []
