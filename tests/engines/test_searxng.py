"""SearXNG's query syntax, also against the real thing: Debian's searx, with one stand-in engine."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.dialects import collect
from hearth.config import EngineSettings
from hearth.engines import KINDS, Engine, EngineError, Failure, Query, Result
from standins import SearxngStandIn

EXAMPLE_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")
SYSTEM_PYTHON = "/usr/bin/python3"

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
    shield, no_quotes = KINDS["searxng"].shield, str.maketrans("", "", "\"'")
    assert shield(text).translate(no_quotes) == text.translate(no_quotes)
    assert shield(f"{text} wildlife") == f"{shield(text)} wildlife"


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


def searx_settings(port, upstream):
    to_json = "import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)"
    example = EXAMPLE_SETTINGS.read_bytes()
    settings = json.loads(subprocess.check_output([SYSTEM_PYTHON, "-c", to_json], input=example))
    settings.pop("checker", None)
    settings["server"].update(port=port, bind_address="127.0.0.1", secret_key="test")
    only_engine = {
        "name": "standin",
        "shortcut": "s",
        "engine": "json_engine",
        "categories": "general",
        "enable_http": True,
        "paging": True,
        "search_url": upstream.url + "/?q={query}&pageno={pageno}",
        "results_query": "results",
        **{f"{field}_query": field for field in ("url", "title", "content")},
    }
    return settings | {"engines": [only_engine]}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def searx_url(upstream, tmp_path_factory):
    if not EXAMPLE_SETTINGS.exists():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("Debian's searx package is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = tmp_path_factory.mktemp("searx") / "settings.yml"
    settings.write_text(json.dumps(searx_settings(port, upstream)))
    command = [SYSTEM_PYTHON, "-m", "searx.webapp"]
    with subprocess.Popen(command, env={"SEARX_SETTINGS_PATH": str(settings)}) as process:
        try:
            give_up = time.monotonic() + 120
            while not is_listening(port):
                assert process.poll() is None and time.monotonic() < give_up, "searx did not start"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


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
