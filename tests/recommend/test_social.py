import pytest

from hearth.recommend.social import SocialRecommender

TRUST = [("me", "close", 1), ("me", "distant", 0.3), ("close", "theirs", 1), ("fan", "me", 1)]


@pytest.mark.parametrize(
    ("opinions", "expected"),
    [
        ([("distant", "a", 1), ("close", "b", 1)], ["b", "a"]),
        ([("close", "a", 0.5), ("close", "b", 1)], ["b", "a"]),
        ([("theirs", "a", 1)], ["a"]),
        ([("fan", "a", 1)], []),
        ([("distant", "a", 1), ("close", "a", -1)], []),
        ([("distant", "a", -1), ("close", "a", 1)], ["a"]),
        ([("close", "a", 1), ("me", "a", -1), ("close", "b", 1), ("me", "b", 0)], []),
        ([("me", "a", 1), ("stranger", "a", 1), ("stranger", "b", 1)], ["b"]),
        ([("me", "a", -1), ("stranger", "a", 1), ("stranger", "b", 1)], []),
        ([], []),
    ],
)
def test_opinions_count_by_trust_and_shared_likes(opinions, expected):
    assert list(SocialRecommender(TRUST, opinions).recommend("me", 5)) == expected


def test_an_unknown_user_gets_nothing():
    assert SocialRecommender([], []).recommend("me", 5) == {}
