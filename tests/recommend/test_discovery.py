import pytest

from circle_files import circle_file
from hearth.learning.forgetting import Target, forget
from hearth.recommend.circles.following import follow, set_trust
from hearth.recommend.dismissals import set_dismissed
from hearth.store import rules, skiplist
from hearth.text.urls import registrable_domain

BIRDS = "Herons and other wading birds of the marsh"
CARS = "Road test of a turbocharged sports car"
INSULIN = "Insulin doses for type 2 diabetes"


@pytest.fixture
def discover(hearth):
    def discover(surprise=0, with_sealed=False):
        finds = hearth.advisor.discover(surprise, hearth.visibility(asked=with_sealed))
        return {find.site.removesuffix(".example"): find for find in finds}

    return discover


@pytest.fixture
def reading(read):
    for day in range(3):
        read(f"birds.example/{day}", BIRDS, 24 * day + 1, ["songs.example", "marsh.example"])
        read(f"marsh.example/{day}", BIRDS, 24 * day + 1.1)
    read("cars.example/1", CARS, 200, ["tyres.example"])


def test_an_empty_profile_has_nothing(discover, hearth):
    assert discover() == {}
    assert hearth.advisor.similar_sites("birds.example", hearth.visibility()) == []


def test_linked_sites_that_were_never_visited(discover, reading):
    assert list(discover()) == ["songs", "tyres"]
    assert discover()["songs"].why == ["Linked from pages that you read on birds.example"]
    assert list(discover(surprise=1)) == ["tyres", "songs"]


def test_another_address_of_a_known_site_is_no_find(discover, read):
    linked = ["wikipedia.org", "m.youtube.com", "de.wikipedia.org", "bob.github.io"]
    read("birds.example/herons", BIRDS, 1, [*linked, "songs.example", "m.songs.example"])
    for known in ("en.wikipedia.org/wiki/Heron", "www.youtube.com/", "ada.github.io/"):
        read(known, BIRDS, 50)
    assert {registrable_domain(find.site) for find in discover().values()} == {
        "bob.github.io",
        "songs.example",
    }
    assert len(discover()) == 2


def test_opinions_spread_both_ways(discover, reading, rate):
    rate("birds.example", 1)
    rate("cars.example", 5)
    assert list(discover()) == ["tyres"]
    assert "You rated cars.example highly" in discover()["tyres"].why


def test_sites_of_the_same_sittings_are_similar(hearth, reading):
    found = hearth.advisor.similar_sites("birds.example", hearth.visibility())
    assert {one.site: one.why for one in found} == {
        "marsh.example": "You read both in 3 sittings",
        "songs.example": "This site links to it",
    }


@pytest.mark.parametrize(
    "unwant",
    [
        lambda p: rules.write(p.db, "songs.example", "block"),
        lambda p: set_dismissed(p.db, "site", "https://www.songs.example/", dismissed=True),
        lambda p: forget(p, Target(site="songs.example")),
    ],
    ids=["blocked", "dismissed", "forgotten"],
)
def test_unwanted_sites_never_appear(hearth, discover, reading, unwant):
    assert "songs" in discover()
    unwant(hearth.profile)
    follow(hearth.profile.db, circle_file({"songs.example": 5, "m.songs.example": 5}))
    assert list(discover()) == ["tyres"]
    assert [
        one.site for one in hearth.advisor.similar_sites("birds.example", hearth.visibility())
    ] == ["marsh.example"]


def test_skipped_sites_never_appear(profile, discover, reading):
    skiplist.add(profile.db, "songs.example")
    assert list(discover()) == ["tyres"]


def test_a_site_that_everyone_links_to_is_no_find(discover, read):
    for number in range(12):
        read(
            f"birds{number}.example/", BIRDS, number + 1, ["share.example", f"own{number}.example"]
        )
    assert set(discover()) == {f"own{number}" for number in range(12)}


def test_a_newcomer_gets_sites_from_friends_by_trust(discover, profile):
    follow(profile.db, circle_file({"maps.example": (5, "Good contours"), "ads.example": 1}), 0.9)
    follow(profile.db, circle_file({"trains.example": 5}, "Rail club", key=2), 0.3)
    found = discover()
    assert list(found) == ["maps", "trains"]
    assert found["maps"].why == ["Liked by Field club"]
    assert found["maps"].notes[0].note == "Good contours"
    assert (5 + 1 + 5) / 3 < found["trains"].predicted < found["maps"].predicted <= 5
    set_trust(profile.db, "field club", 0.1)
    assert list(discover()) == ["trains", "maps"]
    set_trust(profile.db, "field club", 0)
    assert list(discover()) == ["trains"]


def test_sealed_subjects_wait_to_be_asked_for(hearth, discover, reading, read, profile):
    read("clinic.example/1", INSULIN, 1.05, ["pumps.example"])
    read("cars.example/2", CARS, 200, ["gaydating.example"])
    said = {"diabetesforum.example": 5, "quiet.example": (5, "Got me through my divorce")}
    follow(profile.db, circle_file(said | {"maps.example": 5}, "Cancer survivors"))
    unasked = discover()
    assert set(unasked) == {"songs", "tyres", "maps"}
    assert "Cancer" not in repr(unasked)
    assert set(discover(with_sealed=True)) - set(unasked) == {
        *("pumps", "gaydating", "diabetesforum", "quiet")
    }
    assert "clinic" not in repr(hearth.advisor.similar_sites("birds.example", hearth.visibility()))
    assert "pumps" in repr(hearth.advisor.similar_sites("clinic.example", hearth.visibility()))


def test_the_links_of_an_unfiled_page_are_not_followed(discover, reading, read):
    read(
        "birds.example/next", "Your session has expired, please sign in again", 3, ["kites.example"]
    )
    assert list(discover()) == ["songs", "tyres"]
