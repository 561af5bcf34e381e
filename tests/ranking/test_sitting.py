from hearth.store import queries
from readers import CARS, CAT_RESULTS, CATS, ENGINE_ORDER, JAGUAR, sites

GAMES = [
    ("Atari Jaguar games", "The best cartridges for the 64-bit video game console."),
    ("Collecting for the Jaguar", "Rare Atari console cartridges and video games."),
]


def test_the_last_minutes_reading_changes_the_sense_until_the_sitting_ends(person):
    person.reads([*CATS, ("Jaguar tracks", "The big cat hunts prey in the rainforest.")])
    person.waits(days=2)
    person.reads(GAMES, site="games")
    first, second, *_ = ranked = person.searches(now=person.now)
    assert set(sites(ranked)[:2]) == {"retro", "arcade"}
    assert all(one.why[-1].endswith("which you just read") for one in (first, second))
    assert not any(r.contributions["sitting"] for r in person.searches(now=person.now + 3600))


def test_an_earlier_query_says_what_is_meant_now(person):
    person.reads(CARS[:1])
    person.waits(days=1)
    queries.add(person.profile.db, "big wild cats of the rainforest", person.now)
    person.learns()
    ranked = person.searches(now=person.now)
    lifted = [one for one in ranked if sites([one])[0] in CAT_RESULTS]
    assert all(ranked.index(one) + 1 < one.engine_rank for one in lifted)
    assert lifted[0].why == ["You just searched for “big wild cats of the rainforest”"]


def test_a_page_just_left_falls_unless_the_user_comes_back_to_it_on_other_days(person):
    def place_after_opening():
        person.visits(JAGUAR[3].url, JAGUAR[3].title, query="jaguar tickets")
        person.learns()
        return sites(person.searches(now=person.now)).index("team")

    assert place_after_opening() > ENGINE_ORDER.index("team")
    person.waits(days=2)
    assert place_after_opening() < ENGINE_ORDER.index("team")
