import pytest

from hearth.ranking.reasons import MOST_REASONS
from readers import CATS, JAGUAR, WILDLIFE, listed


def reasons_for(result, ranked):
    return next(one for one in ranked if one.result == result)


@pytest.mark.parametrize(
    ("title", "quoted"),
    [
        ("Snow leopard: facts - Catipedia", "Snow leopard: facts"),
        (
            "The snow leopard, a big spotted cat of the mountains, photographed hunting",
            "The snow leopard, a big spotted cat of the mountains…",
        ),
    ],
)
def test_a_title_is_quoted_in_whole_words_and_without_its_site(person, title, quoted):
    person.visits("https://catipedia.example/snow", title, CATS[0][1], WILDLIFE)
    person.learns()
    zoo = reasons_for(JAGUAR[7], person.searches())
    assert zoo.why == [f"Like “{quoted}”, which you read"]
    assert zoo.like_url == "https://catipedia.example/snow"


def test_a_chance_word_in_common_is_no_reason(person):
    person.reads([("Forest bridges let wild animals cross highways safely", "")])
    results = listed(
        *(
            f"news{n}.example/|Tesla shares {verb} again|"
            for n, verb in enumerate(["rise", "fall"])
        ),
        "cars.example/|Does the Tesla autopilot drive safely?|",
    )
    ranked = person.searches(results, {"reading": 20}, query="tesla")
    assert ranked[0].result == results[2]
    assert (ranked[0].why, ranked[0].like_url) == ([], None)


def test_the_page_itself_is_not_another_page_on_its_site(person):
    def said():
        ranked = person.searches(multipliers={"site heat": 20, "reading": 0, "choices": 0})
        garage = reasons_for(JAGUAR[5], ranked)
        assert ranked.index(garage) < 5
        return garage.why

    person.visits(JAGUAR[5].url, JAGUAR[5].title, topic=WILDLIFE)
    person.learns()
    assert said() == []
    person.reads([("Changing a car's brake pads", "")], WILDLIFE, site="garage")
    assert said() == ["You have read another page on garage.example"]


def test_of_two_causes_each_is_named_and_the_link_goes_with_a_quoted_page(person):
    person.reads(CATS, WILDLIFE, site="zoo")
    first, parts = (reasons_for(JAGUAR[i], person.searches()).contributions for i in (0, 7))
    each = 0.75 * (first["engine"] - parts["engine"])  # so that neither is enough alone
    ranked = person.searches(multipliers={s: each / parts[s] for s in ("reading", "site heat")})
    zoo = reasons_for(JAGUAR[7], ranked)
    assert sorted(why[:8] for why in zoo.why) == ["Like “Sn", "You have"]
    for one in ranked:
        assert len(one.why) <= MOST_REASONS
        assert bool(one.like_url) == any(why.startswith("Like") for why in one.why)


def test_a_page_is_quoted_once_where_the_topic_says_enough(person):
    person.reads(CATS[:2], WILDLIFE)
    leopards = [
        f"cats{n}.example/|Jaguar facts|A spotted big cat and predator that hunts {prey}."
        for n, prey in enumerate(["deer", "sheep", "goats"])
    ]
    first, *rest = person.searches(JAGUAR[:7] + listed(*leopards))[:3]
    assert first.why == ["You read about Wildlife", "Like “Snow leopard facts”, which you read"]
    assert [(one.why, one.like_url) for one in rest] == [(["You read about Wildlife"], None)] * 2
