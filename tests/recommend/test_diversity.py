import pytest

from hearth.errors import HearthError
from hearth.recommend.diversity import (
    RANKINGS,
    Candidate,
    by_popularity,
    by_prediction,
    by_variance,
    diversify,
)

CANDIDATES = [
    Candidate("d", predicted=3.6, popularity=1, disagreement=0.1),
    Candidate("a", predicted=4.8, popularity=90, disagreement=0.5),
    Candidate("x", predicted=3.4, popularity=0, disagreement=9),
    Candidate("c", predicted=4.3, popularity=20, disagreement=2),
    Candidate("b", predicted=4.6, popularity=5, disagreement=0.2),
]


@pytest.mark.parametrize(
    ("surprise", "rankings", "expected"),
    [
        (0, [by_popularity], "abcd"),
        (0.25, [by_popularity], "bacd"),
        (0.5, [by_popularity], "bcad"),
        (1, [by_popularity], "dbca"),
        (0.5, [by_variance], "cabd"),
        (0.5, [by_prediction], "cbad"),
        (1, RANKINGS, "cdba"),
    ],
)
def test_surprise_reorders_more_and_never_admits_a_poor_item(surprise, rankings, expected):
    assert "".join(pick.item for pick in diversify(CANDIDATES, surprise, rankings)) == expected


def test_nothing_good_gives_an_empty_list():
    assert diversify(CANDIDATES, 1, liked=5) == []


@pytest.mark.parametrize("surprise", [-1, 1.5, float("nan")])
def test_surprise_outside_its_range_is_refused(surprise):
    with pytest.raises(HearthError, match="must be"):
        diversify(CANDIDATES, surprise)
