import pytest

from engines.dialects import collect, dialect_of
from hearth.engines import EngineError, Failure, Query


@pytest.fixture
def serve_saved(server, shared_data):
    def serve(name):
        page = (shared_data / "result-pages" / name).read_bytes()
        server.respond = lambda received: (200, page)

    return serve


async def test_a_saved_page(server, engine_of, serve_saved):
    serve_saved("duckduckgo-html-2026-07.html")
    results = await collect(engine_of("duckduckgo").search(Query("caffeine")))
    assert len(results) == 9
    assert all(r.content and "<b>" not in r.content and "duckduckgo" not in r.url for r in results)
    assert results[0].published.isoformat() == "2025-07-16T00:00:00+00:00"
    second = server.log[1].fields
    assert (second["q"], second["s"], second["vqd"][:2]) == ("caffeine", "10", "4-")


@pytest.mark.parametrize(
    ("name", "category", "kind"),
    [
        ("duckduckgo-lite-2026-07-challenge.html", "web", Failure.BLOCKED),
        ("duckduckgo-lite-2026-07-challenge.html", "images", Failure.BLOCKED),
        ("duckduckgo-2026-05-sanitised.html", "web", Failure.LAYOUT_CHANGED),
        ("google-2026-04-no-results.html", "web", Failure.LAYOUT_CHANGED),
    ],
)
async def test_saved_pages_that_are_no_results_page(engine_of, serve_saved, name, category, kind):
    serve_saved(name)
    with pytest.raises(EngineError) as caught:
        await collect(engine_of("duckduckgo").search(Query("caffeine", category)))
    assert caught.value.kind is kind


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("css !important", "css '!important'"),
        ("yahoo! ! mail", "'yahoo!' '!' mail"),
        (r"\section latex", r"'\section' latex"),
        ("a != b <200", "a != b <200"),
    ],
)
async def test_commands_are_shielded(engine_of, typed, sent):
    assert engine_of("duckduckgo").on_the_wire(Query(typed)) == sent


async def test_the_first_page_is_opened_and_the_next_submitted_as_a_browser_does(server, engine_of):
    server.respond = dialect_of("duckduckgo").serving(per_page=1)
    await collect(engine_of("duckduckgo").search(Query("caffeine")))
    assert [
        (one.method, one.headers["Origin"], one.headers["Sec-Fetch-Site"]) for one in server.log
    ] == [
        ("GET", None, "none"),
        ("POST", "https://html.duckduckgo.com", "same-origin"),
    ]


async def test_images_are_fetched_as_a_script_does(server, engine_of):
    server.respond = dialect_of("duckduckgo", "images").serving(per_page=1)
    await collect(engine_of("duckduckgo").search(Query("caffeine", "images")))
    page, *fetches = (received.headers for received in server.log)
    assert (page["Sec-Fetch-User"], len(fetches)) == ("?1", 2)
    for headers in fetches:
        assert (headers["Sec-Fetch-Mode"], headers["User-Agent"]) == ("cors", page["User-Agent"])
        assert not any(map(headers.get, ("Sec-Fetch-User", "Upgrade-Insecure-Requests", "Cookie")))
