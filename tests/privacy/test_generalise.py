from functools import partial
from pathlib import Path
from runpy import run_path

import pytest
from hypothesis import given

from hearth.privacy.generalise import (
    QueryProfile,
    Withheld,
    greedy_dp,
    greedy_il,
    refill,
    seed_profile,
)
from hearth.privacy.risk import Costs
from hearth.privacy.tree import Tree, leaves_of
from hearth.topics import parent
from privacy.subtrees import (
    COSTS,
    NODES,
    QUERY_A,
    SEED_A,
    SEED_B,
    SUPPORT,
    TREE,
    bound,
    named,
    nodes,
    problems,
    subtrees,
)

close = partial(pytest.approx, abs=1e-6)
both_algorithms = pytest.mark.parametrize("greedy", [greedy_dp, greedy_il])
benchmark = run_path(str(Path(__file__).parents[2] / "benchmarks" / "generalisation.py"))

# The loss of each leaf, the one removed, and then PG, DP and risk.
PRUNING_A = [
    ({4: 0.310301, 6: 0, 9: 0.244413, 10: 0, 11: 0}, 6, 1.045664, 0.170644, 1),
    ({4: 0.310301, 9: 0.244413, 10: 0, 11: 0}, 10, 1.045664, 0.170644, 0.8125),
    ({4: 0.310301, 9: 0.244413, 11: 0.342890}, 9, 0.801251, 0.130758, 0.2125),
    ({3: 0, 4: 0.310301, 11: 0.342890}, 3, 0.801251, 0.130758, 0.0625),
    ({4: 0.310301, 11: 0.342890}, 4, 0.490950, 0.080119, 0.0625),
    ({1: 0.033176, 11: 0.342890}, 1, 0.457774, 0.074705, 0.0625),
    ({11: 0.342890}, 11, 0.114884, 0.018748, 0.0625),
    ({7: 0.098832}, 7, 0.016052, 0.002620, 0.04),
    ({2: 0.016052}, 2, 0, 0, 0.04),
]


def granularity(profile, shown):
    return sum(cell.granularity for cell in profile.cells(shown).values())


def losses(seed, shown):
    return {leaf: seed.loss(leaf, seed.cell(parent(leaf), shown)) for leaf in leaves_of(shown)}


def optimum(seed, costs, threshold):
    return benchmark["optimum"](benchmark["Problem"](seed, costs, threshold))


@pytest.mark.parametrize(
    ("profile", "expected"),
    [
        (QUERY_A, (0.587943, 2.596638, 0.113212)),
        (SEED_A, (1.045664, 3.063880, 0.170644)),
        (SEED_B, (3.729673, 4.379696, 0.727622)),
        (QueryProfile(TREE, named({4: 8, 6: 3, 11: 1})), (0.953505, 2.142227, 0.222550)),
    ],
)
def test_measures_of_a_whole_profile(profile, expected):
    measures = granularity(profile, profile.nodes), profile.expected_information, profile.power()
    assert measures == close(expected)


def test_the_seed_holds_the_relevant_preferences():
    seed = seed_profile(QUERY_A, SUPPORT)
    nineteenths = named({0: 19, 1: 8, 2: 9, 3: 2, 4: 8, 6: 3, 7: 6, 9: 2, 10: 5, 11: 1})
    assert {node: mass * 19 for node, mass in seed.mass.items()} == close(nineteenths)
    assert len(subtrees(seed)) == 99
    terms = {node: cell.granularity for node, cell in seed.cells(seed.nodes).items()}
    assert terms == close(
        named({4: 0.341459, 6: -0.09538, 9: 0.14694, 10: 0.715225, 11: -0.062581})
    )


def test_shadows_keep_what_was_pruned():
    cells = SEED_A.cells(nodes(0, 1, 2, 4, 7, 11))
    assert {node: (c.mass * 19, c.prior, c.granularity) for node, c in cells.items()} == named(
        {
            0: close((2, 0.20, -0.097474)),
            2: close((3, 0.24, -0.095380)),
            4: close((8, 0.24, 0.341459)),
            7: close((5, 0.04, 0.715225)),
            11: close((1, 0.12, -0.062581)),
        }
    )


@both_algorithms
def test_the_order_of_pruning(greedy):
    tried = []
    greedy(SEED_A, tried.append)
    assert tried[0] == SEED_A.nodes
    for before, after, step in zip(tried[:-1], tried[1:], PRUNING_A, strict=True):
        expected_losses, removed, *measures = step
        assert losses(SEED_A, before) == close(named(expected_losses))
        assert before - after == nodes(removed)
        assert [granularity(SEED_A, after), SEED_A.power(after), COSTS.risk(after)] == close(
            measures
        )


@both_algorithms
@pytest.mark.parametrize(
    ("threshold", "feasible", "pruned", "best", "power", "utility"),
    [
        (0.05, 9, (0, 2), (0, 1, 2, 4, 6), 0.074801, -0.0384),
        (0.1, 21, (0, 1, 2, 4, 7, 11), (0, 1, 2, 4, 6, 7, 11), 0.130758, 0.0175),
        (0.9, 87, (0, 1, 2, 3, 4, 7, 9, 11), (0, 1, 2, 3, 4, 6, 7, 9, 11), 0.170644, 0.0574),
    ],
)
def test_results_by_threshold(greedy, threshold, feasible, pruned, best, power, utility):
    fits = bound(COSTS, threshold)
    assert sum(map(fits, subtrees(SEED_A))) == feasible
    assert greedy(SEED_A, fits) == nodes(*pruned)
    assert refill(SEED_A, nodes(*pruned), fits) == nodes(*best) == optimum(SEED_A, COSTS, threshold)
    assert SEED_A.power(nodes(*best)) == close(power)
    assert round(SEED_A.power(nodes(*best)) - QUERY_A.power(), 4) == utility


@pytest.mark.parametrize(
    ("index", "front"),
    [
        (1, [(0, 0.341459)]),
        (7, [(0.25, 0.652645)]),
        (2, [(0.1, 0.214375), (0.25, 0.557265)]),
        (3, [(0.6, -0.097474), (3, 0.146940)]),
        (0, [(0.16, 0.458361), (0.25, 0.801251), (3.25, 1.045664)]),
    ],
)
def test_fronts_of_the_optimum(index, front):
    options = benchmark["_front"](benchmark["Problem"](SEED_A, COSTS, 1), NODES[index])
    assert [option[:2] for option in options] == list(map(close, front))


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ((0, 2, 7, 10, 11), (3.729673, 0.727622, 0.25)),
        ((0, 2, 7, 10), (3.729673, 0.727622, 0.25)),
        ((0, 2, 7, 11), (3.729673, 0.727622, 0.0625)),
        ((0, 2, 7), (2.643856, 0.603662, 0.0625)),
        ((0, 2), (1.321928, 0.301831, 0.04)),
        ((0,), (0, 0, 0.04)),
    ],
)
def test_similar_topics_add_power(ids, expected):
    shown = nodes(*ids)
    assert (granularity(SEED_B, shown), SEED_B.power(shown), COSTS.risk(shown)) == close(expected)


@both_algorithms
@pytest.mark.parametrize(
    ("seed", "costs", "threshold", "expected"),
    [
        (SEED_B, COSTS, 0.3, SEED_B.nodes),
        (SEED_A, Costs(TREE, {}), 0.01, SEED_A.nodes),
        (SEED_A, COSTS, 0.03, frozenset()),
    ],
    ids=["all fits", "nothing is sensitive", "not even the root fits"],
)
def test_all_or_nothing(greedy, seed, costs, threshold, expected):
    fits = bound(costs, threshold)
    assert greedy(seed, fits) == refill(seed, expected, fits) == expected


@pytest.mark.parametrize(
    ("query", "support", "reason"),
    [
        (QueryProfile(TREE, {}), SUPPORT, Withheld.NO_INTEREST),
        (QUERY_A, named({4: 0, 5: 2}), Withheld.NO_INTEREST),
        (QueryProfile(Tree({"All": 1}), {"All": 1}), {"All": 1}, Withheld.ALREADY_CLEAR),
        (QueryProfile(TREE, named({4: 1})), SUPPORT, Withheld.ALREADY_CLEAR),
        (SEED_A, SUPPORT, Withheld.NO_GAIN),
    ],
)
def test_the_online_decision(query, support, reason):
    assert seed_profile(query, support) is reason


@given(problems())
def test_pruning_loses_what_il_says_and_never_raises_power(problem):
    seed, _, _ = problem
    for shown in subtrees(seed):
        assert sum(cell.mass for cell in seed.cells(shown).values()) == close(1)
        assert -1e-12 <= seed.power(shown) <= 1 + 1e-12
        for leaf, loss in losses(seed, shown).items():
            pruned = shown - {leaf}
            assert loss == close(granularity(seed, shown) - granularity(seed, pruned))
            assert loss == close(seed.gain(leaf, pruned))
            assert seed.power(pruned) <= seed.power(shown) + 1e-12


@given(problems())
def test_against_brute_force(problem):
    seed, costs, threshold = problem
    fits = bound(costs, threshold)
    feasible = list(filter(fits, subtrees(seed)))
    pruned = greedy_il(seed, fits)
    refilled = refill(seed, pruned, fits)
    best = optimum(*problem)
    assert greedy_dp(seed, fits) == pruned
    if not feasible:
        assert pruned == refilled == best == frozenset()
        return
    assert {pruned, refilled, best} <= set(feasible)
    assert pruned <= refilled
    assert not any(refilled < other for other in feasible)
    assert seed.power(best) == close(max(map(seed.power, feasible)))
