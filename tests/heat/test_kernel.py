import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.linalg import expm

from hearth.heat import HeatGraph
from hearth.heat.kernel import SMALL_GRAPH, diffuse_bipartite

CLICKS = [("q1", "u1", 3), ("q1", "u2", 1), ("q2", "u1", 1), ("q3", "u2", 2)]


def by_name(**options):
    """The heat of every node of the click graph, from q1."""
    names, weights = ["q1", "q2", "q3", "u1", "u2"], np.zeros((5, 5))
    for query, page, count in CLICKS:
        weights[names.index(query), names.index(page)] = count
    heat = HeatGraph(sparse.csr_array(weights + weights.T)).diffuse({0: 1}, **options)
    return dict(zip(names, heat, strict=True))


def test_worked_example():
    expected = {"q1": 0.496384, "u1": 0.319074, "u2": 0.113258, "q2": 0.037145, "q3": 0.034139}
    assert by_name() == pytest.approx(expected, abs=1e-6)


def test_a_bipartite_graph_gives_its_left_side_hottest_first():
    expected = {"q1": 0.496384, "q2": 0.037145, "q3": 0.034139}
    heat = diffuse_bipartite(CLICKS[::-1], {"q1": 1})
    assert heat == pytest.approx(expected, abs=1e-6)
    assert list(heat) == list(expected)


def test_random_jump_swaps_the_two_far_queries():
    heat = by_name(gamma=0.85)
    assert sorted(heat, key=heat.get, reverse=True) == ["q1", "u1", "u2", "q3", "q2"]


@pytest.mark.parametrize(
    ("sources", "reached"), [({0: 1}, [0, 1]), ({1: 1}, [1]), ({0: -1}, [0, 1])]
)
def test_heat_follows_the_direction_of_edges(sources, reached):
    heat = HeatGraph(sparse.csr_array([[0, 1.0], [0, 0]])).diffuse(sources)
    assert np.flatnonzero(heat).tolist() == reached


@pytest.mark.parametrize(
    ("sources", "reached"), [({"q1": -1, "?": 1}, {"q1", "q2", "q3"}), ({"?": 1}, set())]
)
def test_unknown_sources_and_unreached_nodes_are_left_out(sources, reached):
    assert set(diffuse_bipartite([*CLICKS, ("q4", "u4", 1)], sources)) == reached


def test_repeated_edges_add_up():
    before = diffuse_bipartite(CLICKS, {"q1": 1})
    assert before["q3"] < diffuse_bipartite([*CLICKS, ("q1", "u2", 1)], {"q1": 1})["q3"]


@given(
    arrays(float, (6, 6), elements=st.sampled_from([0, 0, 0, 0.5, 3])),
    st.dictionaries(st.integers(0, 5), st.floats(-2, 2)),
    st.floats(0, 20),
    st.sampled_from([1, 0.85, 0]),
)
def test_matches_the_matrix_exponential(weights, sources, alpha, gamma):
    heat = HeatGraph(sparse.csr_array(weights)).diffuse(sources, alpha, gamma)
    np.fill_diagonal(weights, 0)
    out = weights.sum(axis=1)
    flow = weights.T / np.where(out > 0, out, 1) - np.diag(out > 0)
    generator = gamma * flow + (1 - gamma) * (1 / 6 - np.eye(6))
    start = [sources.get(node, 0) for node in range(6)]
    assert heat == pytest.approx(expm(alpha * generator) @ start, abs=1e-7)


@pytest.mark.parametrize("sources", [{1: 1.0}, {2: 3.0, 3: -2.0}, {}])
def test_the_frontier_is_close_to_exact_and_stays_local(sources):
    size = SMALL_GRAPH // 2
    graph = HeatGraph(sparse.random_array((size, size), density=3 / size, rng=0))
    start = np.zeros(size)
    start[list(sources)] = list(sources.values())
    heat = graph.diffuse(sources)
    assert heat == pytest.approx(graph.diffuse_exactly(start), abs=1e-3)
    assert np.count_nonzero(heat) < size / 5


@pytest.mark.parametrize(
    ("weight", "options"),
    [(-1, {}), (np.nan, {}), (1, {"alpha": -1}), (1, {"alpha": np.inf}), (1, {"gamma": 2})],
)
def test_nonsense_is_refused(weight, options):
    with pytest.raises(ValueError, match="must be"):
        HeatGraph(sparse.csr_array([[0, weight], [0, 0]])).diffuse({0: 1}, **options)
