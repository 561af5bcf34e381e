import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.errors import HearthError
from hearth.recommend.ratings import RatingModel

# Even users like even items and odd users odd ones, so no average tells anything.
CAMPS = [
    (user, item, 5 if user % 2 == item % 2 else 1)
    for user in range(12)
    for item in range(12)
    if user > 1 or item > 1
]


@pytest.mark.parametrize(("user", "item", "rating"), [(0, 0, 5), (0, 1, 1), (1, 0, 1), (1, 1, 5)])
def test_neighbours_reveal_what_averages_hide(user, item, rating):
    assert RatingModel().fit(CAMPS).predict(user, item) == pytest.approx(rating, abs=0.5)


def test_what_is_unknown_is_taken_to_be_average():
    model = RatingModel().fit([("kind", "good", 5), ("kind", "bad", 3), ("harsh", "bad", 1)])
    assert model.predict("?", "bad") < model.predict("?", "?") == 3 < model.predict("?", "good")
    assert model.predict("harsh", "?") < 3 < model.predict("kind", "?")
    assert RatingModel().predict("?", "?") == 3


def test_the_more_trusted_of_two_opinions_prevails():
    triples = [("fan", "site", 5), ("critic", "site", 1)]
    assert RatingModel().fit(triples, {"fan": 0.2}).predict("me", "site") < 3
    assert RatingModel().fit(triples, {"critic": 0.2}).predict("me", "site") > 3


def test_a_later_rating_replaces_an_earlier_one():
    model = RatingModel().fit([("me", "site", 1), ("me", "site", 4)])
    assert (model.predict("me", "site"), model.popularity("site")) == (4, 1)


def test_disagreement_counts_neighbours_only():
    extra = [(2, "split", 1), (4, "split", 5), (2, "agreed", 4), (4, "agreed", 4), (3, "agreed", 1)]
    model = RatingModel().fit(CAMPS + extra)
    variances = [model.disagreement(0, item) for item in ("split", "agreed", "?")]
    assert variances == pytest.approx([4, 0, 0])


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(1, 5)), min_size=1))
def test_predictions_stay_within_the_ratings_given(triples):
    ratings = [rating for *_, rating in triples]
    assert min(ratings) <= RatingModel().fit(triples).predict(0, 0) <= max(ratings)


def test_a_rating_that_is_no_number_is_refused():
    with pytest.raises(HearthError, match="finite"):
        RatingModel().fit([("me", "site", float("nan"))])


def test_an_item_that_all_rate_alike_has_that_rating_and_no_disagreement():
    model = RatingModel().fit([("one", "site", 4), ("other", "site", 4)])
    assert model.predict("me", "site") == 4
    assert (model.popularity("site"), model.disagreement("me", "site")) == (2, 0)
