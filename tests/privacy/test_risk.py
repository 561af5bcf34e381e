from math import inf, nan

import pytest
from hypothesis import given

from hearth.errors import HearthError
from hearth.privacy.risk import Costs, within
from hearth.privacy.tree import children_in, leaves_of
from privacy.subtrees import COSTS, NODES, SEED_A, TREE, named, problems, subtrees


def test_costs():
    expected = [0.16, 0, 0.1, 0.6, 0, 0, 0, 0.25, 0, 3, 1, 0]
    assert [COSTS[node] for node in NODES] == pytest.approx(expected)


def test_nothing_sensitive_means_no_risk():
    assert Costs(TREE, {}).risk(SEED_A.nodes) == 0


def test_of_nested_sensitive_nodes_the_upper_stays_with_the_greater_sensitivity():
    costs = Costs(TREE, named({7: 1, 10: 5}))
    assert (costs[NODES[7]], costs[NODES[10]], costs.total) == (5, 0, 5)


@pytest.mark.parametrize("sensitivity", [0, -1, nan, inf])
def test_bad_sensitivity(sensitivity):
    with pytest.raises(HearthError, match="sensitivity"):
        Costs(TREE, {"Arts": sensitivity})


@pytest.mark.parametrize("threshold", [-0.1, 1.1, nan])
def test_bad_threshold(threshold):
    with pytest.raises(HearthError, match="threshold"):
        within(0, threshold)


def test_only_round_off_is_forgiven():
    assert within(0.1 + 0.2, 0.3)
    assert not within(0.3 + 1e-9, 0.3)


@given(problems())
def test_risk_follows_its_definition_and_pruning_never_raises_it(problem):
    seed, costs, _ = problem

    def defined(node, children):
        return max(costs[node], sum(defined(child, children) for child in children.get(node, ())))

    for shown in subtrees(seed):
        risk = costs.risk(shown)
        assert risk == pytest.approx(defined("", children_in(shown)) / costs.total)
        assert within(risk, 1)
        assert all(costs.risk(shown - {leaf}) <= risk + 1e-12 for leaf in leaves_of(shown))
