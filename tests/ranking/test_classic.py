import pytest

from hearth.ranking.classic import TermScorer, borda_points, term_score


def test_the_four_features_are_weighted():
    assert term_score([0.05, 0.1, 0.2, 0.04]) == pytest.approx(3.786314)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (("", "prey x"), ("", "cat x")),  # at a rarer depth
        (("cat", "x y z"), ("", "cat x y z")),  # in the title
        (("", "cat x cat y z"), ("", "cat x y z")),  # repeated
        (("", "big cat x"), ("", "cat big x")),  # a phrase
    ],
)
def test_what_is_rarer_scores_higher(better, worse):
    scorer = TermScorer({"cat": 0, "car": 0, "big cat": 0, "prey": 2})
    assert scorer.score(*better) > scorer.score(*worse) > scorer.score("no", "match") == 0


def test_tied_scores_share_their_points():
    assert borda_points([0.5, 9, 0.5, 0]).tolist() == [2.5, 4, 2.5, 1]
