from math import nan

import pytest

from hearth.errors import HearthError
from hearth.privacy.tree import Tree, repository, topic_of
from privacy.budgets import PATHS, TAXONOMY
from privacy.subtrees import NODES, TREE


@pytest.mark.parametrize(
    ("ids", "probability", "information"),
    [
        ([0], 1, 0),
        ([1, 2], 0.4, 1.321928),
        ([3], 0.2, 2.321928),
        ([4, 6], 0.24, 2.058894),
        ([5, 7, 8], 0.16, 2.643856),
        ([9, 10], 0.04, 4.643856),
        ([11], 0.12, 3.058894),
    ],
)
def test_priors(ids, probability, information):
    for index in ids:
        assert TREE.probability(NODES[index]) == probability
        assert TREE.information(NODES[index]) == pytest.approx(information, abs=1e-6)


@pytest.mark.parametrize("support", [0, -1, nan])
def test_a_leaf_needs_support(support):
    with pytest.raises(HearthError, match="support"):
        Tree({"a": support})


def test_every_topic_has_an_equally_likely_leaf():
    tree = repository(TAXONOMY)
    assert (tree.leaf_of("A/0"), tree.leaf_of("A/0/0")) == ("A/0/*", "A/0/0")
    assert [topic_of(tree.leaf_of(path)) for path in PATHS] == PATHS
    assert {tree.probability(tree.leaf_of(path)) for path in PATHS} == {1 / len(PATHS)}
