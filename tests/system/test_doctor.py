import pytest

from driving import free_port, results
from hearth.store import pairings
from hearth.system.doctor import TEST_QUERY, examine
from standins import SocksRelay


@pytest.fixture(autouse=True)
def _sound(profile, engine):
    engine.answer = lambda query, page: results("Forecast")
    profile.config.update({"network.port": free_port()})


async def states(hearth):
    return {check.name: check.state for check in await examine(hearth.profile, hearth.sources)}


async def test_a_sound_setup_sends_one_fixed_query_to_the_chosen_engine(hearth, engine):
    pairings.script_token(hearth.profile.db)
    assert await states(hearth) == {
        "Settings": "ok",
        "Key storage": "warning",  # there is no keyring
        "Database": "ok",
        "Model": "ok",
        "Port": "warning",  # nothing is running
        "Pairing": "ok",
        "SOCKS proxy": "ok",
        "SearXNG": "ok",
    }
    assert [request.query for request in engine.log] == [TEST_QUERY]


@pytest.mark.parametrize("answer", [[], (429, b""), (200, b"<html>"), (500, b"")])
async def test_a_failing_engine(hearth, engine, answer):
    engine.answer = lambda query, page: answer
    assert (await states(hearth))["SearXNG"] == "failed"


async def test_broken_settings_stop_only_what_needs_them(hearth, engine):
    hearth.profile.folders.config.write_text("colour = 'red'")
    found = await states(hearth)
    assert (found["Settings"], found["Database"], engine.log) == ("failed", "ok", [])


async def test_a_taken_port_a_missing_model_and_a_broken_reference(hearth, engine, tmp_path):
    profile = hearth.profile
    profile.config.update({"network.port": engine.port, "ranking.model": str(tmp_path)})
    profile.db.run("PRAGMA foreign_keys = OFF")
    profile.db.run("INSERT INTO pending (page_id) VALUES (1)")
    found = await states(hearth)
    assert [found["Port"], found["Model"], found["Database"]] == ["failed", "warning", "failed"]


async def test_socks(hearth, engine):
    with SocksRelay() as relay:
        hearth.profile.config.update({"network.socks": relay.url})
        assert (await states(hearth))["SOCKS proxy"] == "ok"
    engine.log.clear()
    hearth.profile.config.update({"network.socks": f"socks5://127.0.0.1:{free_port()}"})
    found = await states(hearth)
    assert (found["SOCKS proxy"], found["SearXNG"], engine.log) == ("failed", "failed", [])
