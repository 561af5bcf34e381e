import pytest

from engines.dialects import collect
from hearth.config import EngineSettings
from hearth.engines import Engine, EngineError, Query

RATE_LIMITED, BLOCKED = (429, b""), (418, b"")
WELL = 200, {"results": []}


@pytest.fixture
def restart(server, client, tmp_path):
    """Gives the same engine as a new process would set it up."""
    settings = EngineSettings("searxng", server.url)
    return lambda: Engine(settings, None, client, state_file=lambda part: tmp_path / part)


@pytest.fixture
def is_asked(server, restart):
    async def is_asked(reply, category="web", engine=None):
        server.respond, before = lambda received: reply, len(server.log)
        try:
            await collect((engine or restart()).search(Query("jaguar", category)))
        except EngineError:
            assert reply is not WELL or len(server.log) == before
        return len(server.log) > before

    return is_asked


@pytest.mark.parametrize(
    ("refusal", "pauses"),
    [
        (RATE_LIMITED, [15, 60, 240, 960, 3600, 3600]),
        (BLOCKED, [60, 240, 960, 3600]),
        ((429, b"", {"Retry-After": "900"}), [900, 900]),
    ],
)
async def test_pauses_start_short_and_grow(is_asked, clock, refusal, pauses):
    for seconds in pauses:
        assert await is_asked(refusal)
        clock.advance(seconds - 5)
        assert not await is_asked(WELL)
        clock.advance(6)


async def test_an_answer_makes_the_next_pause_short_again(is_asked, clock):
    for reply in (BLOCKED, WELL, BLOCKED, WELL):
        assert await is_asked(reply)
        clock.advance(61)


async def test_pages_that_are_refused_together_count_once(server, restart, is_asked, clock):
    first = 200, {"results": [{"url": f"https://{n}.example/"} for n in range(10)]}
    server.respond = lambda received: first if received.page == 1 else BLOCKED
    with pytest.raises(EngineError):
        await collect(restart().search(Query("jaguar")))
    clock.advance(61)
    assert await is_asked(WELL)


async def test_a_refused_image_search_does_not_pause_the_web(is_asked):
    assert await is_asked(BLOCKED, "images")
    assert (await is_asked(WELL, "images"), await is_asked(WELL)) == (False, True)


@pytest.mark.parametrize("in_one_process", [True, False])
async def test_a_pause_does_not_outlast_a_corrected_clock(is_asked, restart, clock, in_one_process):
    engine = restart() if in_one_process else None
    clock.advance(365 * 86_400)
    assert await is_asked(BLOCKED, engine=engine)
    clock.advance(-365 * 86_400)
    assert await is_asked(WELL, engine=engine)


@pytest.mark.parametrize(("headers", "ends"), [({}, True), ({"Retry-After": "900"}, False)])
async def test_the_user_can_end_a_pause_unless_the_engine_asked_for_it(
    is_asked, restart, headers, ends
):
    engine = restart()
    await is_asked((429, b"", headers), engine=engine)
    engine.end_pause("web")
    assert await is_asked(WELL, engine=engine) == ends


async def test_a_damaged_file_is_no_pause(is_asked, tmp_path):
    (tmp_path / "web").write_text('[1e99, "blocked"]')
    assert await is_asked(WELL)
