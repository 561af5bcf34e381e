from math import inf, nan
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.config import Algorithm
from hearth.errors import HearthError
from hearth.privacy.choice import SEED_INTERESTS, choose
from hearth.privacy.generalise import Withheld
from privacy.budgets import LEAVES, SEALED, TEN, budget, page_counts, relevances, thresholds

CAT, CAR, TEAM = "B/0/0", "C/0/0", "C/3/3"  # the last is no interest
PAGES = dict.fromkeys(TEN, 3) | {CAT: 9}
ONE_INTEREST = {CAT: 1, TEAM: 1, "A/3/3": 1}
TWO_INTERESTS = {CAT: 1, CAR: 1, "A/3/3": 1}

pytestmark = pytest.mark.parametrize("algorithm", get_args(Algorithm))


@pytest.mark.parametrize(
    ("relevance", "told", "threshold", "leaves"),
    [
        pytest.param(ONE_INTEREST, {}, 0.1, {CAT: 1}, id="the interest"),
        pytest.param(ONE_INTEREST, {}, 0.05, {"B/0": 1}, id="its parent"),
        pytest.param(ONE_INTEREST, {CAT: 1}, 0.1, {CAT: 1}, id="a repeat"),
        pytest.param(ONE_INTEREST, {"B/0": 1}, 0.1, {"B/0": 1}, id="a repeat of the parent"),
        pytest.param(TWO_INTERESTS, {}, 0.2, {CAT: 0.75, CAR: 0.25}, id="both"),
        pytest.param(TWO_INTERESTS, {}, 0.125, {CAT: 0.75, "C/0": 0.25}, id="one generalised"),
        pytest.param(TWO_INTERESTS, {}, 0.1, {CAT: 1}, id="the shadow has no mass"),
        pytest.param(TWO_INTERESTS, {CAR: 1}, 0.1, {CAR: 1}, id="only refill finds it"),
        pytest.param({"A/2": 1, TEAM: 1}, {}, 0.1, {"A/2": 1}, id="an inner interest"),
        pytest.param({CAT: 1, "D/0/0": 1}, {}, 0.1, {CAT: 1}, id="the other sense is sealed"),
    ],
)
def test_what_is_told(algorithm, relevance, told, threshold, leaves):
    chosen = choose(budget(PAGES, told), relevance, threshold, algorithm).leaves
    assert chosen == pytest.approx(leaves)
    assert list(chosen) == list(leaves)


@pytest.mark.parametrize(
    ("relevance", "told", "threshold", "reason"),
    [
        ({}, {}, 1, Withheld.NO_INTEREST),
        ({CAT: 0, TEAM: 1, "Gone": 1, "": 1}, {}, 1, Withheld.NO_INTEREST),
        ({CAT: 1}, {}, 1, Withheld.ALREADY_CLEAR),
        (ONE_INTEREST, {}, 0, Withheld.OVER_BUDGET),
        (ONE_INTEREST, {}, 0.02, Withheld.OVER_BUDGET),
        (ONE_INTEREST, {CAT: 1, CAR: 1}, 0.1, Withheld.OVER_BUDGET),
        ({CAT: 3, CAR: 1}, {}, 1, Withheld.NO_GAIN),
        ({CAT: 1, "B/0/1": 1}, {}, 0.05, Withheld.NO_GAIN),
    ],
)
def test_why_nothing_is_told(algorithm, relevance, told, threshold, reason):
    assert choose(budget(PAGES, told), relevance, threshold, algorithm) is reason


def test_a_preference_reweighs_interests_but_makes_none(algorithm):
    relevance = {CAT: 1, CAR: 1, TEAM: 1, "D/0/0": 1}
    preference = {CAR: 1, TEAM: 9, "D/0/0": 9}
    assert choose(budget(PAGES), relevance, 1, algorithm, preference).leaves == {CAR: 1}
    assert choose(budget(PAGES), relevance, 1, algorithm, {}) is Withheld.NO_INTEREST


def test_a_preference_may_fall_on_a_topic_above_an_interest(algorithm):
    relevance = {"B/0": 1, TEAM: 1, "A/3/3": 1}
    assert choose(budget(PAGES), relevance, 1, algorithm, {"B/0": 1}).leaves == {"B/0": 1}


def test_a_common_word_is_generalised_over_the_strongest_interests(algorithm):
    pages = dict.fromkeys(LEAVES, 3) | {TEAM: 50}
    leaves = choose(budget(pages), dict.fromkeys(LEAVES, 1), 1, algorithm).leaves
    assert (next(iter(leaves)), len(leaves)) == (TEAM, SEED_INTERESTS)


@pytest.mark.parametrize("weight", [-1, nan, inf])
def test_bad_weights(algorithm, weight):
    with pytest.raises(HearthError, match="weight"):
        choose(budget(), {CAT: weight}, 1, algorithm)
    with pytest.raises(HearthError, match="weight"):
        choose(budget(), ONE_INTEREST, 1, algorithm, {CAT: weight})


@given(pages=page_counts, queries=st.lists(relevances, min_size=3, max_size=5), limit=thresholds)
def test_choices_fit_and_owe_nothing_to_sealed_pages(algorithm, pages, queries, limit):
    told = {}
    for relevance in queries:
        now = budget(pages, told)
        chosen = choose(now, relevance, limit, algorithm)
        with_sealed = budget(pages | dict.fromkeys(SEALED, 50), told)
        assert choose(with_sealed, relevance, limit, algorithm) == chosen
        if chosen is Withheld.OVER_BUDGET:
            candidates = now.tree.spanning(now.interests.keys() & relevance.keys())
            assert candidates.isdisjoint(dict(now.affordable(limit)))
        elif not isinstance(chosen, Withheld):
            heaviest = next(iter(chosen.leaves))
            assert now.fits(chosen.leaves, limit)
            assert now.fits([heaviest], limit)
            assert sum(chosen.leaves.values()) == pytest.approx(1)
            told = now.charge([heaviest]) | told
