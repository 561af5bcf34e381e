import pytest

from hearth.errors import HearthError
from hearth.rules.front_ends import links_for, parse_front_end
from hearth.store import front_ends


def test_only_the_host_of_the_site_and_of_its_mobile_twin_changes(profile):
    front_ends.write(profile.db, "a.example", "http://127.0.0.1:8080/reader", 1)
    links = {
        "https://www.a.example/r/owls?sort=new#top": "http://127.0.0.1:8080/reader/r/owls?sort=new#top",
        "https://m.a.example": "http://127.0.0.1:8080/reader/",
        "https://help.a.example/x": None,
        "https://ba.example/x": None,
    }
    assert links_for(profile.db, list(links)) == list(links.values())


@pytest.mark.parametrize("typed", ["javascript://a.example", "a.example/?q=", "a b", "u@a.example"])
def test_a_front_end_is_a_plain_web_address(typed):
    with pytest.raises(HearthError, match="Write a front end like"):
        parse_front_end(typed)
