import pytest

from hearth.recommend.dismissals import set_dismissed
from hearth.store import marks
from hearth.topics import Mark

CATS = "cats.example/leopard", "Snow leopard: habitat and prey of a wild cat"
TIGER = "cats.example/tiger", "How wild tigers hunt their prey"
INSULIN = "clinic.example/insulin", "Insulin doses for type 2 diabetes"


@pytest.fixture
def related(hearth, read):
    clicks = [
        (CATS, "snow leopard habitat"),
        (CATS, "himalayan predators"),
        (TIGER, "himalayan predators"),
        (TIGER, "bengal tiger diet"),
        (("git.example/rebase", "Rebasing a branch in Git"), "git rebase"),
        (INSULIN, "diabetes insulin dose"),
        (INSULIN, "diabetes symptoms"),
    ]
    for hours, (page, query) in enumerate(clicks, 1):
        read(*page, hours, query=query)

    def related(text, with_sealed=False):
        hearth.advisor.maintain()
        return dict(hearth.advisor.related_queries(text, hearth.visibility(asked=with_sealed)))

    return related


def test_nearer_queries_come_first_and_say_why(related):
    found = related("Snow Leopard habitat")
    assert list(found) == ["himalayan predators", "bengal tiger diet"]
    assert found["himalayan predators"] == "Led you to the same page on cats.example"


@pytest.mark.parametrize("new", ["leopard habitat", "panthera uncia big cats of the mountains"])
def test_a_new_query_starts_from_similar_ones(related, new):
    found = related(new)
    assert {"snow leopard habitat", "himalayan predators"} <= found.keys()
    assert "git rebase" not in found


@pytest.mark.parametrize("text", ["sourdough starter", "", '" OR *'])
def test_nothing_is_related_to_a_stranger(related, text):
    assert related(text) == {}


def test_sealed_queries_show_only_when_asked(related):
    assert related("diabetes symptoms") == {}
    assert list(related("diabetes symptoms", with_sealed=True)) == ["diabetes insulin dose"]


def test_a_seal_takes_effect_at_once(related, profile):
    assert related("snow leopard habitat")
    for topic in profile.pages_by_topic():
        marks.write(profile.db, topic, Mark(sealed=True))
    assert related("snow leopard habitat") == {}


def test_a_dismissed_query_still_conducts_heat(related, profile):
    set_dismissed(profile.db, "query", "Himalayan predators", dismissed=True)
    assert list(related("snow leopard habitat")) == ["bengal tiger diet"]
    set_dismissed(profile.db, "query", "himalayan predators", dismissed=False)
    assert "himalayan predators" in related("snow leopard habitat")
