from contextlib import suppress

from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from hearth.web.limits import RateLimit


@given(st.lists(st.integers(0, 40), max_size=200))
def test_tries_keep_to_the_rate_and_no_wait_outlasts_one_refill(pauses):
    now = allowed = 0
    limit = RateLimit(burst=3, per_minute=2, clock=lambda: now)
    for pause in pauses:
        now += pause
        with suppress(web.HTTPTooManyRequests):
            limit.spend("stranger")
            allowed += 1
    assert min(3, len(pauses)) <= allowed <= 3 + now / 30
    limit.spend("owner")
    now += 31
    limit.spend("stranger")
