import pytest

from hearth.engines import Result
from hearth.errors import HearthError
from hearth.ranking.scoring import Ranked
from hearth.recommend.images import images_in_order, judge
from hearth.store.images import verdicts

TITLES = [
    "Red jaguar car",
    "Jaguar logo",
    "Blue jaguar car",
    "Spotted jaguar cat",
    "Jaguar cat cub",
]


def picture(name, title):
    return Result(f"https://{name}.example/", title, image=f"https://{name}.example/1.jpg")


PICTURES = [picture(f"s{number}", title) for number, title in enumerate(TITLES)]


@pytest.fixture
def order(hearth):
    def order(like=None, query="jaguar"):
        hearth.learner.step()
        ranked = [Ranked(p, rank, False, 0, [], False, 0) for rank, p in enumerate(PICTURES, 1)]
        ordered = images_in_order(
            hearth.profile.db, hearth.visibility().beside_query(query), query, ranked, like
        )
        return {PICTURES.index(item.result): item.why for item in ordered}

    return order


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [({}, [0, 1, 2, 3, 4]), ({4: 1}, [4, 3, 0, 1, 2]), ({0: -1}, [1, 3, 4, 2, 0])],
)
def test_verdicts_spread_through_tags(order, profile, verdicts, expected):
    for number, verdict in verdicts.items():
        judge(profile.db, PICTURES[number], "jaguar", verdict)
    assert list(order()) == expected


def test_a_like_from_another_search_counts_by_its_query_until_taken_back(hearth, order, profile):
    tabby = picture("pets", "IMG 2041")
    judge(profile.db, tabby, "cats", 1)
    assert next(iter(order().items())) == (3, ["Like images that you liked: cat"])
    assert verdicts(hearth.profile.db, [tabby.image, "other"]) == {tabby.image: 1}
    judge(profile.db, tabby, "cats", 0)
    assert list(order()) == [0, 1, 2, 3, 4]


def test_more_like_this(order):
    found = order(like=PICTURES[2].image)
    assert list(found)[:2] == [2, 0]
    assert found[0] == ["Like the image that you chose: car"]
    assert list(order(like="https://elsewhere.example/1.jpg")) == [0, 1, 2, 3, 4]


def test_a_like_from_a_sealed_search_counts_only_in_another(order, profile):
    judge(profile.db, picture("clinic", "Spotted rash"), "measles rash symptoms", 1)
    assert not any(order().values())
    assert order(query="eczema symptoms")[3] == ["Like images that you liked: spotted"]
    assert not any(order(query="how to file for bankruptcy").values())


def test_an_image_needs_a_web_address(profile):
    with pytest.raises(HearthError, match="http"):
        judge(profile.db, Result("https://a.example/", "", image="javascript:1"), "cats", 1)
