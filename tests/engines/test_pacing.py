import asyncio
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.dialects import collect, dialect_of
from hearth.config import EngineSettings
from hearth.engines import Engine, EngineError, Priority, Query
from hearth.engines.pacing import NoRoomError, Pacer
from standins import rate_limited

FIRST_PAGE, HINT, DEEPER_PAGE = Priority


async def test_a_first_page_goes_ahead_of_hints_and_deeper_pages_that_wait():
    pacer, order = Pacer(per_second=5, per_minute=0), []

    async def send(priority):
        await pacer.wait_for_turn(priority)
        order.append(priority)

    await asyncio.gather(*map(send, (DEEPER_PAGE, DEEPER_PAGE, HINT, FIRST_PAGE)))
    assert order == [DEEPER_PAGE, FIRST_PAGE, HINT, DEEPER_PAGE]


async def test_hints_take_no_room_from_deeper_pages():
    pacer = Pacer(0, per_minute=12)
    for priority in (FIRST_PAGE, HINT, HINT, *[DEEPER_PAGE] * 4):
        assert pacer.has_room(priority)
        await pacer.wait_for_turn(priority)
    assert not pacer.has_room(HINT)
    with pytest.raises(NoRoomError):
        await pacer.wait_for_turn(DEEPER_PAGE)


@given(
    st.lists(st.tuples(st.sampled_from([0, 0, 0, 7, 30]), st.sampled_from(Priority)), min_size=30)
)
def test_no_minute_holds_more_than_the_limit(requests):
    now, sent, pacer = 1e9, [], Pacer(0, per_minute=12)

    async def sleep(seconds):
        nonlocal now
        now += seconds

    async def send_all():
        for idle, priority in requests:
            await sleep(idle)
            try:
                await pacer.wait_for_turn(priority)
            except (EngineError, NoRoomError):
                continue
            sent.append(now)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda: now)
        patch.setattr(asyncio, "sleep", sleep)
        asyncio.run(send_all())
    assert all(later - earlier > 60 for earlier, later in zip(sent, sent[12:], strict=False))


async def test_one_commands_requests_count_for_the_next(tmp_path, clock):
    earlier = Pacer(0, 2, tmp_path / "pace")
    for _ in range(2):
        await earlier.wait_for_turn(FIRST_PAGE)
    earlier.save()
    with pytest.raises(EngineError, match=r"try again in \d+ seconds"):
        await Pacer(0, 2, tmp_path / "pace").wait_for_turn(FIRST_PAGE)
    clock.advance(-3600)  # it was ahead
    await Pacer(0, 2, tmp_path / "pace").wait_for_turn(FIRST_PAGE)


async def test_braves_free_keys_get_one_request_a_second(server, client):
    respond = dialect_of("brave").serving(per_page=3)
    server.respond = rate_limited(respond, (429, b"RATE_LIMITED"), requests=1, seconds=0.5)
    brave = Engine(EngineSettings("brave", server.url), "key", client)
    assert len(await collect(brave.search(Query("jaguar")))) == 6


@pytest.mark.parametrize(("chosen", "kept"), [(None, 50), (20, 20)])
async def test_a_paid_key_is_paced_as_brave_says_unless_the_user_chose(
    server, client, chosen, kept
):
    respond = dialect_of("brave").serving(per_page=3)
    server.respond = lambda received: (*respond(received), {"X-RateLimit-Limit": "50, 0"})
    brave = Engine(EngineSettings("brave", server.url, chosen), "key", client)
    await collect(brave.search(Query("jaguar")))
    assert brave._pacer.per_second == kept
