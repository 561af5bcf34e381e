from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.uih import correlation
from hearth.uih.dhc import cluster_terms, max_children, valley

CORRELATIONS = [
    correlation.aemi,
    correlation.aemi_specific,
    correlation.jaccard,
    correlation.least_conditional,
    correlation.greatest_conditional,
]
RULES = [max_children, partial(max_children, first=1), valley]
PAGES = st.lists(st.sets(st.sampled_from("abcdefghijkl"), max_size=6), max_size=12)


@pytest.mark.parametrize(
    ("function", "shares", "expected"),
    [
        (correlation.aemi, (0.4, 0.4, 0.4), 0.528771),
        (correlation.aemi, (0.8, 0.4, 0.4), 0.233985),
        (correlation.aemi, (0.5, 0.5, 0.25), 0),
        (correlation.aemi, (0.5, 0.5, 0), -1),
        (correlation.aemi, (1, 1, 1), 0),
        (correlation.specificity, (0.2,), 0.850687),
        (correlation.specificity, (0.6,), 0.314320),
        (correlation.aemi_specific, (0.2, 0.2, 0.2), 0.2 * np.log2(5) * 0.850687 / 2),
        (correlation.jaccard, (0.8, 0.4, 0.2), 0.2),
        (correlation.least_conditional, (0.8, 0.4, 0.2), 0.25),
        (correlation.greatest_conditional, (0.8, 0.4, 0.2), 0.5),
    ],
)
def test_correlations(function, shares, expected):
    assert function(*np.array(shares, float)) == pytest.approx(expected, abs=1e-6)


def test_a_worked_example():
    thresholds = []

    def recording(weights, count_children):
        thresholds.append(max_children(weights, count_children))
        return thresholds[-1]

    root = cluster_terms(
        ["abcd", "abcd", "ab", "xyz", "xyz", "axy"], correlation.aemi, recording, 2
    )
    shape = [(depth, "".join(cluster.terms)) for depth, cluster in root.walk()]
    assert shape == [(0, "abcdxyz"), (1, "abcd"), (2, "bcd"), (3, "cd"), (1, "xyz")]
    assert thresholds == pytest.approx([-0.132080, 0.469825, 0.514160], abs=1e-6)
    assert root.depths() == {"a": 1, "b": 2, "c": 3, "d": 3, "x": 1, "y": 1, "z": 1}


@pytest.mark.parametrize(
    ("histogram", "threshold"),
    [
        ([5, 1, 5, 4, 2, 3, 5, 5, 5, 5], 4.5),  # the widest dip
        ([5, 3, 5, 5, 5, 5, 1, 5, 5, 5], 6.5),  # the steeper of two
        ([1, 2, 3, 4, 5, 5, 4, 3, 2, 1], None),
        ([9, 0, 0, 0, 0, 0, 0, 0, 0, 1], 1.5),
    ],
)
def test_valley(histogram, threshold):
    weights = np.repeat([0, *np.arange(1.5, 9), 10], histogram)
    assert valley(weights, lambda _: 1) == threshold


@given(PAGES, st.sampled_from(CORRELATIONS), st.sampled_from(RULES), st.integers(2, 4))
def test_children_are_disjoint_proper_parts_of_their_parent(pages, function, rule, min_size):
    root = cluster_terms(pages, function, rule, min_size)
    assert set(root.terms) == set().union(*pages)
    for _, cluster in root.walk():
        below = [term for child in cluster.children for term in child.terms]
        assert len(below) == len(set(below))
        assert set(below) <= set(cluster.terms)
        assert all(min_size <= len(child.terms) < len(cluster.terms) for child in cluster.children)


@given(PAGES, st.sampled_from(CORRELATIONS), st.sampled_from(RULES))
def test_only_the_shares_of_pages_matter(pages, function, rule):
    twice_backwards = 2 * pages[::-1]
    assert cluster_terms(pages, function, rule, 2) == cluster_terms(
        twice_backwards, function, rule, 2
    )
