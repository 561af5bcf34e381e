import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from hearth.recommend.recommender import DEFAULT_WEIGHTS, Recommender, learn_weights

SITTINGS = {
    1: ["owls", "hawks", "feeders"],
    2: ["owls", "hawks"],
    3: ["owls", "cameras"],
    4: ["cameras", "lenses"],
    5: ["bread", "yeast"],
    6: ["owls"],
}


@pytest.fixture(scope="module")
def model():
    return Recommender().fit((key, site) for key, sites in SITTINGS.items() for site in sites)


def test_evidence_comes_first_and_popular_items_fill_the_list(model):
    ranked = model.recommend(6, 10)
    assert ranked[0] == "hawks"
    assert ranked[3:] == ["lenses", "bread", "yeast"]


def test_an_unknown_user_gets_the_most_popular(model):
    assert model.recommend("stranger", 2) == ["owls", "hawks"]


@pytest.mark.parametrize(
    ("taste", "expected"),
    [
        ({"bread": 1}, {"yeast"}),
        ({"bread": 1e-9}, {"yeast"}),
        ({"owls": 1}, {"hawks", "feeders", "cameras", "lenses"}),
        ({"owls": 1, "lenses": -1}, {"hawks", "feeders"}),
        ({"owls": -1}, set()),
        ({"unheard of": 1}, set()),
    ],
)
def test_a_taste_attracts_and_repels(model, taste, expected):
    assert set(model.more_like(taste, 10)) == expected


def test_similar_items_come_with_their_cosine(model):
    similar = model.similar("owls", 2)
    assert list(similar) == ["hawks", "feeders"]
    assert similar == pytest.approx({"hawks": 2 / 8**0.5, "feeders": 1 / 2})
    assert model.similar("unheard of", 2) == {}


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9))), st.integers(0, 12))
def test_lists_are_full_and_hold_each_unseen_item_once(pairs, count):
    unseen = {item for _, item in pairs} - {item for user, item in pairs if user == 0}
    ranked = Recommender().fit(pairs).recommend(0, count)
    assert set(ranked) <= unseen
    assert len(set(ranked)) == len(ranked) == min(count, len(unseen))


def test_a_tuned_fit_finds_planted_groups_and_is_repeatable():
    pick = random.Random(0)
    pairs = [(user, (user % 4, item)) for user in range(80) for item in pick.sample(range(15), 6)]
    pairs += [(user, (pick.randrange(4), pick.randrange(15))) for user in range(80)]
    first, second = Recommender().fit(pairs), Recommender().fit(pairs)
    for user in range(8):
        assert first.recommend(user, 5) == second.recommend(user, 5)
        assert {group for group, _ in first.recommend(user, 5)} == {user % 4}


def test_memory_is_bounded_at_100_000_items_even_if_one_user_chose_them_all():
    pairs = [("all", item) for item in range(100_000)] + [("a", 1), ("a", 2), ("b", 1)]
    tracemalloc.start()
    try:
        ranked = Recommender().fit(pairs).recommend("b", 10)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert ranked[0] == 2
    assert peak < 100e6


POPULARITY = [5, 11]


def test_a_few_sittings_keep_the_defaults():
    assert learn_weights(sparse.csr_array(np.tri(8))).tolist() == DEFAULT_WEIGHTS.tolist()


def test_popularity_gains_weight_where_nothing_else_explains_the_choices():
    chosen = np.random.default_rng(0).random((200, 60)) < 0.8 / np.arange(1, 61) ** 0.6
    weights = learn_weights(sparse.csr_array(chosen.astype(float)))
    assert weights[POPULARITY].sum() > DEFAULT_WEIGHTS[POPULARITY].sum() + 0.2
