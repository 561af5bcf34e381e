import pytest

from driving import visibility
from hearth.errors import HearthError
from hearth.recommend.circles.file import verify
from hearth.recommend.circles.sharing import compose, offers, own_fingerprint, publish, set_withheld

STANDINGS = {
    "birds.example": "open",
    "https://birds.example/heron": "open",
    "https://birds.example/never-read": "unread",
    "unvisited.example": "unread",
    "quiet.example": "sealed",  # by a page on a subdomain
    "diabetesforum.example": "sealed",  # by its name
    "cars.example": "sealed",  # by the note
}


@pytest.fixture(autouse=True)
def _opinions(read, rate):
    read("birds.example/heron", "Herons and other wading birds", query="tall birds")
    read("cars.example/test", "Road test of a turbocharged sports car")
    read("help.quiet.example/1", "Insulin doses for type 2 diabetes")
    for name in STANDINGS:
        note = "Sold mine here after the bankruptcy" if name == "cars.example" else "Very helpful"
        rate(name.removeprefix("https://"), 5, note)
    rate("printer.local", 5)


def test_standings(profile):
    assert {
        one.id: one.standing for one in offers(profile.db, visibility(profile, asked=True))
    } == STANDINGS
    assert {one.standing for one in offers(profile.db, visibility(profile, asked=False))} == {
        "open",
        "unread",
    }


def test_only_open_opinions_go_unpicked_and_no_history(profile):
    content = publish(
        profile.db, visibility(profile), compose(profile.db, visibility(profile), "Mine", None)
    )
    fingerprint, circle = verify(content)
    assert fingerprint == own_fingerprint(profile.db)
    assert [one.url for one in circle.opinions] == [None, "https://birds.example/heron"]
    assert b"tall birds" not in content
    assert b"wading" not in content


def test_a_sealed_site_can_be_picked(profile):
    assert [
        one.site
        for one in compose(profile.db, visibility(profile), "Mine", ["quiet.example"]).opinions
    ] == ["quiet.example"]
    with pytest.raises(HearthError, match="rated"):
        compose(profile.db, visibility(profile), "Mine", ["help.quiet.example"])


def test_the_end_of_a_long_note_is_read_too(profile, rate):
    praise = "Clear photographs of herons, egrets and storks, with maps of where they nest. " * 10
    rate("birds.example", 5, f"{praise}It kept me going through chemotherapy for my breast cancer.")
    assert "birds.example" not in [
        one.id for one in offers(profile.db, visibility(profile, asked=False))
    ]


def test_what_was_left_out_stays_out_until_it_is_picked_again(profile, rate):
    db, shown = profile.db, visibility(profile)
    site, page = "birds.example", "https://birds.example/heron"

    def shared(picked=None):
        _, circle = verify(publish(db, shown, compose(db, shown, "Mine", picked)))
        return [one.url or one.site for one in circle.opinions]

    assert shared([page]) == shared() == [page]
    assert shared([site, page]) == shared() == [site, page]
    set_withheld(db, [page], True)
    assert shared() == [site]
