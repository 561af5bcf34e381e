import pytest

from hearth.config import EngineSettings
from hearth.engines import Engine, Query
from hearth.engines.engine import names_of


@pytest.mark.parametrize(
    ("kind", "url", "operator"),
    [
        ("duckduckgo", None, "duckduckgo"),
        ("searxng", "http://127.0.0.1:8888", "searxng at 127.0.0.1:8888"),
        ("searxng", "https://me:login@Searx.example/sub/", "searxng at searx.example:443"),
    ],
)
async def test_operator(client, kind, url, operator):
    engine = Engine(EngineSettings(kind, url), None, client)
    assert engine.operator == operator
    assert "login" not in engine.direct_link(Query("jaguar"))


def test_several_of_one_kind_are_told_apart():
    engines = [
        EngineSettings("searxng", "https://me:login@searx.example/a/"),
        EngineSettings("brave", "https://gateway.example"),
        EngineSettings("searxng", "https://searx.example/b"),
    ]
    assert names_of(engines) == [
        ("searxng", "SearXNG at searx.example/a"),
        ("brave", "Brave"),
        ("searxng-2", "SearXNG at searx.example/b"),
    ]
