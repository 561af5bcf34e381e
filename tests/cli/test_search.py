"""`hearth search`, on its own and through a running server."""

import json

import pytest

from driving import results, run_hearth
from standins import SearxngStandIn

REPLY = {
    "results": [results("Reading a barometer")[0] | {"publishedDate": "2021-07-08T00:00:00"}],
    "corrections": ["barometer"],
    "answers": ["1013 hPa"],
    "infoboxes": [{"infobox": "Barometer", "attributes": [{"label": "Since", "value": "1643"}]}],
    "suggestions": ["aneroid"],
}


def test_a_running_server_does_the_search_and_the_output_is_the_same(server, engine):
    engine.answer = lambda query, page: (200, REPLY) if page == 1 else []
    server.search("weather glass")
    requests = len(engine.log)
    served = run_hearth("search", "weather glass", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (len(engine.log), "numpy" in served.stderr) == (requests, False)
    assert server.api("GET", "/api/suggest", q="weather")["suggestions"] == ["weather glass"]
    for shown in ("Did you mean: barometer", "1013 hPa", "Since: 1643", "2021-07-08", "aneroid"):
        assert shown in served.stdout
    assert run_hearth("search", "weather glass", "--no-server").stdout == served.stdout
    assert len(engine.log) > requests


def test_a_conversion_is_printed(server):
    assert "5 in = 12.7 cm" in run_hearth("search", "5 inches to cm").stdout


def test_through_the_server_a_bang_redirects_and_a_private_search_is_not_recorded(server, engine):
    assert (
        "wikipedia.org" in json.loads(run_hearth("search", "!w tea", "--json").stdout)["redirect"]
    )
    run_hearth("search", "--private", "--category", "news", "tea harvest")
    assert engine.log[0].fields["categories"] == "news"
    assert server.api("GET", "/api/suggest", q="tea")["suggestions"] == []


@pytest.mark.parametrize(
    ("options", "cause"), [(["--engine", "brave"], "'brave'"), (["--page", "9"], "page number")]
)
def test_through_the_server_a_bad_option_is_named(server, engine, options, cause):
    done = run_hearth("search", "tea", *options, check=False)
    assert (done.returncode, cause in done.stderr, engine.log) == (1, True, [])


def test_it_says_when_the_next_engine_answered(server, engine):
    engine.answer = lambda query, page: (503, b"")
    with SearxngStandIn(lambda query, page: results("Tea")) as spare:
        server.api("POST", "/api/engines", {"kind": "searxng", "url": spare.url})
        done = run_hearth("search", "tea")
    assert f"Sent to SearXNG at 127.0.0.1:{spare.port}: “tea”" in done.stdout
    assert f"{engine.port}: The engine reports an internal error" in done.stderr
