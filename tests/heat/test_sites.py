from datetime import UTC, datetime

import pytest

from hearth.heat.sites import SiteGraph, read_edges
from hearth.learning.intake import record
from hearth.visit import Visit


def visit(site, **fields):
    return Visit(f"https://{site}.example/", site, visited_at=datetime.now(UTC), **fields)


@pytest.fixture
def graph(profile):
    record(
        profile,
        [
            visit("a", query="tents", links=("https://linked.example/",)),
            visit("sibling", query="tents"),
            visit("followed", referrer="https://a.example/"),
            visit("apart", referrer="https://elsewhere.example/"),
        ],
    )
    return SiteGraph(read_edges(profile.db))


def test_heat_follows_referrers_links_and_shared_searches(graph):
    heat = graph.diffuse({"a.example": 1})
    assert list(heat)[:2] == ["a.example", "followed.example"]
    assert set(list(heat)[2:]) == {"linked.example", "sibling.example"}


def test_cold_spreads_as_heat_does(graph):
    warm = graph.diffuse({"a.example": 1})
    assert graph.diffuse({"a.example": -1}) == pytest.approx({s: -h for s, h in warm.items()})


def test_a_site_that_is_not_in_the_graph_keeps_some_heat(graph):
    assert graph.diffuse({"new.example": 1}) == {"new.example": pytest.approx(0.368, abs=1e-3)}
