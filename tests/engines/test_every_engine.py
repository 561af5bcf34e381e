"""The suite that every adapter passes, over real connections to a stand-in."""

import json
import subprocess
import sys
from typing import get_args
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.dialects import CHALLENGE, DIALECTS, collect, dialect_of
from hearth.config import EngineKind
from hearth.engines import KINDS, EngineError, Failure, Query
from hearth.engines.adapter import PageRequest
from hearth.engines.engine import read_page
from hearth.net.messages import Reply
from hearth.text.urls import host_of

TEXT = 'F# & 東京 50% a+b=c "exact words" -not site:a.example'

every_dialect = pytest.mark.parametrize("dialect", DIALECTS, ids=str)


async def failure_of(engine, category="web"):
    with pytest.raises(EngineError) as caught:
        await collect(engine.search(Query("secret", category)))
    assert "secret" not in str(caught.value) and "the-key" not in str(caught.value)
    return caught.value


def test_the_suite_covers_every_kind_and_category():
    assert set(KINDS) == set(get_args(EngineKind))
    offered = {(name, category) for name, kind in KINDS.items() for category in kind.categories}
    assert {(dialect.kind, dialect.category) for dialect in DIALECTS} == offered


@every_dialect
async def test_results_and_paging(dialect, server, engine_of):
    server.respond = dialect.serving(per_page=3)
    announced = []

    def on_sent(text, page):
        announced.append((text, page))

    paging = engine_of(dialect.kind).search(Query(TEXT, dialect.category), on_sent)
    assert await collect(paging) == dialect.hits(range(3 * dialect.pages))
    assert (await collect(paging), paging.exhausted) == ([], True)
    assert {received.fields[dialect.query_field] for received in server.log} == {TEXT}
    assert announced == [(TEXT, sent + 1) for sent in range(len(server.log))]


@every_dialect
async def test_empty(dialect, server, engine_of):
    server.respond = dialect.serving(per_page=0)
    paging = engine_of(dialect.kind).search(Query("nothing", dialect.category))
    assert await collect(paging) == []
    assert paging.exhausted


@every_dialect
@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ((200, b"<p>A new look</p>"), Failure.LAYOUT_CHANGED),
        ((200, {"hits": []}), Failure.LAYOUT_CHANGED),
        ((200, b'{"results": [{"url": "https://a.ex'), Failure.LAYOUT_CHANGED),
        ((200, b"[" * 50_000), Failure.LAYOUT_CHANGED),
        ((200, b""), Failure.LAYOUT_CHANGED),
        ((404, b"secret"), Failure.MISCONFIGURED),
        ((503, b"secret"), Failure.UNAVAILABLE),
    ],
    ids=["new page", "new JSON", "cut short", "nested", "blank", "404", "503"],
)
async def test_faults_are_never_taken_for_no_results(dialect, server, engine_of, reply, kind):
    server.respond = lambda received: reply
    engine = engine_of(dialect.kind)
    assert (await failure_of(engine, dialect.category)).kind is kind
    server.respond = dialect.serving(per_page=1)
    assert await collect(engine.search(Query("again", dialect.category)))


@pytest.mark.parametrize(
    ("name", "reply", "kind"),
    [
        *((name, (429, b"slow down"), Failure.RATE_LIMITED) for name in KINDS),
        *((name, (403, b"<h1>No</h1>"), Failure.BLOCKED) for name in KINDS if name != "searxng"),
        ("duckduckgo", (200, CHALLENGE), Failure.BLOCKED),
        ("duckduckgo", (202, b""), Failure.BLOCKED),
        ("brave", (429, {"error": {"code": "RATE_LIMITED"}}), Failure.RATE_LIMITED),
        ("tavily", (403, {"error": {"code": "hourly_cap"}}), Failure.RATE_LIMITED),
        ("mojeek", (200, {"response": {"status": "ERROR: Daily Limit"}}), Failure.RATE_LIMITED),
        ("wikipedia", (200, {"error": {"code": "ratelimited"}}), Failure.RATE_LIMITED),
    ],
)
async def test_an_engine_that_refuses_is_left_alone(server, engine_of, name, reply, kind):
    server.respond = lambda received: reply
    engine = engine_of(name)
    first, second = await failure_of(engine), await failure_of(engine)
    assert (first.kind, second.kind, len(server.log)) == (kind, kind, 1)
    assert "until" in str(second)


@pytest.mark.parametrize(
    ("name", "reply", "kind"),
    [
        ("brave", (422, {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}), Failure.BAD_KEY),
        ("brave", (422, {"error": {"code": "VALIDATION"}}), Failure.UNSUPPORTED),
        ("brave", (429, {"error": {"code": "QUOTA_LIMITED"}}), Failure.OUT_OF_CREDIT),
        ("marginalia", (401, b"Invalid key the-key"), Failure.BAD_KEY),
        ("marginalia", (200, {"results": [{"href": "https://a.example"}]}), Failure.LAYOUT_CHANGED),
        ("serper", (403, {"message": "Unauthorized."}), Failure.BAD_KEY),
        ("serper", (400, {"message": "Not enough credits"}), Failure.OUT_OF_CREDIT),
        ("searxng", (403, b"Forbidden"), Failure.MISCONFIGURED),
        ("searxng", (200, {"results": [], "unresponsive_engines": [["x"]]}), Failure.UNAVAILABLE),
        ("kagi", (403, {"error": [{"code": "ip"}]}), Failure.BAD_KEY),
        ("tavily", (432, {"detail": {"error": "Plan limit"}}), Failure.OUT_OF_CREDIT),
        ("mojeek", (200, {"response": {"status": "ERROR: Invalid API key"}}), Failure.BAD_KEY),
        ("duckduckgo", (303, b""), Failure.UNSUPPORTED),
    ],
)
async def test_each_engines_own_errors(server, engine_of, name, reply, kind):
    server.respond = lambda received: reply
    assert (await failure_of(engine_of(name))).kind is kind


@pytest.mark.parametrize(
    ("name", "key", "query", "kind"),
    [
        ("brave", None, Query("a"), Failure.BAD_KEY),
        ("serper", "two\nlines", Query("a"), Failure.BAD_KEY),
        ("brave", "key", Query("a " * 51), Failure.UNSUPPORTED),
        ("duckduckgo", None, Query("a" * 500), Failure.UNSUPPORTED),
        ("wikipedia", None, Query("a", "images"), Failure.UNSUPPORTED),
    ],
)
async def test_a_request_that_must_fail_is_not_sent(server, engine_of, name, key, query, kind):
    with pytest.raises(EngineError) as caught:
        await collect(engine_of(name, key).search(query))
    assert (caught.value.kind, server.log) == (kind, [])


@pytest.mark.parametrize(
    ("name", "key", "header", "sent"),
    [
        ("brave", " pasted\n", "X-Subscription-Token", "pasted"),
        ("serper", "mine", "X-API-KEY", "mine"),
        ("kagi", "mine", "Authorization", "Bearer mine"),
        ("tavily", "mine", "Authorization", "Bearer mine"),
        ("tavily", None, "X-Tavily-Access-Mode", "keyless"),
        ("marginalia", "mine", "API-Key", "mine"),
        ("marginalia", None, "API-Key", "public"),
    ],
)
async def test_the_key_goes_in_a_header_only(server, engine_of, name, key, header, sent):
    await failure_of(engine_of(name, key))
    assert server.log[0].headers[header] == sent
    assert server.log[0].raw.count(sent) == 1


@pytest.mark.parametrize(
    ("name", "category", "language", "expected"),
    [
        ("duckduckgo", "web", "en-GB", {"kl": "uk-en", "df": "w", "kp": "1"}),
        ("duckduckgo", "web", "fr-CA", {"kl": "ca-fr"}),
        ("duckduckgo", "web", "sv", {"kl": "se-sv"}),
        ("duckduckgo", "web", "xx", {"kl": "wt-wt"}),
        ("duckduckgo", "images", "ja-JP", {"l": "jp-jp", "p": "1", "f": "time:Week"}),
        ("duckduckgo", "images", None, {"ct": "AT"}),
        ("duckduckgo", "news", "de", {"l": "de-de", "p": "1", "df": "w"}),
        ("duckduckgo", "videos", "de", {"l": "de-de", "p": "1", "f": "publishedAfter:w"}),
        ("searxng", "news", None, {"categories": "news"}),
        ("brave", "web", None, {"country": "ALL"}),
        ("marginalia", "web", "it-IT", {"lang": None}),
        ("kagi", "news", "en-GB", {"workflow": "news", "safe_search": True}),
        ("tavily", "news", "en", {"topic": "news", "time_range": "week", "max_results": 20}),
        ("mojeek", "web", "en-GB", {"lb": "EN", "rb": "GB", "api_key": "the-key"}),
        ("searxng", "web", "de-AT", {"language": "de-AT", "time_range": "week", "safesearch": "2"}),
        ("searxng", "images", None, {"categories": "images", "language": None}),
        ("brave", "web", "ja-JP", {"search_lang": "jp", "country": "JP", "freshness": "pw"}),
        ("brave", "web", "xx-XX", {"search_lang": None, "country": "ALL", "safesearch": "strict"}),
        ("brave", "images", "de", {"search_lang": "de", "safesearch": "strict"}),
        ("marginalia", "web", "sv", {"lang": "sv", "nsfw": "1"}),
        ("serper", "web", "en-GB", {"hl": "en", "gl": "gb", "tbs": "qdr:w", "safe": "active"}),
    ],
)
async def test_filters(server, engine_of, name, category, language, expected):
    dialect = dialect_of(name, category)
    server.respond = dialect.serving(per_page=1)
    await collect(engine_of(name).search(Query("a", category, "week", language, "strict")), 1)
    assert {field: server.log[-1].fields.get(field) for field in expected} == expected


def test_the_language_picks_the_wikipedia():
    request = KINDS["wikipedia"].request(PageRequest(Query("a", language="de-AT")))
    assert host_of(request.url) == "de.wikipedia.org"


@pytest.mark.parametrize("dialect", [one for one in DIALECTS if one.kind != "tavily"], ids=str)
async def test_direct_link(dialect, engine_of):
    link = engine_of(dialect.kind).direct_link(Query(TEXT, dialect.category))
    assert [TEXT] in parse_qs(urlsplit(link).query).values()
    assert host_of(link) and "the-key" not in link


JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(st.characters(), max_size=12)
    | st.sampled_from(["javascript:alert(1)", "http://[oops/", "<b", "\ud800", "\x1b[2J", "//a"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)  # fmt: skip


def damaged(value, draw):
    """The value with one part, at any depth, replaced by junk."""
    if isinstance(value, bytes):
        start, length = draw(st.integers(0, len(value))), draw(st.integers(0, 30))
        return value[:start] + draw(st.binary(max_size=8)) + value[start + length :]
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 6)) == 6:
        return draw(JUNK)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = damaged(value[key], draw)
    return value


@every_dialect
@given(data=st.data())
def test_a_damaged_reply_gives_sound_results_or_an_engine_error(dialect, data):
    body = damaged(dialect.render(dialect.hits(range(2)), 1), data.draw)
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    ask = PageRequest(Query("a", dialect.category), cursor={"vqd": "4-1"})
    try:
        page = read_page(KINDS[dialect.kind], Reply(200, "", body), ask)
    except EngineError as error:
        assert error.kind in (Failure.LAYOUT_CHANGED, Failure.UNAVAILABLE)
        return
    for result in page.results:
        assert all(host_of(url) for url in (result.url, result.thumbnail, result.image) if url)
        assert result.title and b"\x1b" not in (result.title + result.content).encode()


def test_importing_loads_no_html_parser_and_no_store():
    heavy = "{'bs4', 'lxml', 'primp', 'rich', 'hearth.store'}"
    code = f"import sys, hearth.engines; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
