import pytest

from hearth.history.suggestions import destinations, pages_read
from hearth.visit import Visit
from privacy.world import learn

BACON, LEMON = "Lentil soup recipe with bacon", "Lentil soup recipe with lemon"


@pytest.fixture(autouse=True)
def _history(hearth):
    learn(
        hearth,
        [
            Visit("https://www.cooking.example/bacon", BACON),
            Visit("https://www.cooking.example/lemon", LEMON, seconds=300),
            Visit("https://coolclinic.example/", "Lentil meals and insulin in type 2 diabetes"),
        ],
    )


def test_sites_and_pages_while_typing_but_no_sealed_one(hearth):
    def offered(typed):
        return destinations(hearth.profile, typed, hearth.visibility())

    assert [page.title for page in offered("lent")] == [LEMON, BACON]
    assert [page.title for page in offered("lentils with ba")] == [BACON]
    assert offered("coo")[0].url == "https://www.cooking.example/"
    assert "clinic" not in repr(offered("coo"))
    assert offered("le") == offered('"*:(') == []


def test_a_web_searchs_operators_bind_what_was_read(hearth):
    def read(typed):
        return [page.title for page in pages_read(hearth.profile, typed, hearth.visibility(), 3)]

    assert read("lentil -bacon") == [LEMON]
    assert read("lentil site:other.example") == read("lentil before:yesterday") == []


def test_naming_a_site_brings_up_its_front_page_but_not_its_other_unfiled_pages(hearth):
    front, inner = "https://owls.example/", "https://owls.example/1"
    learn(hearth, [Visit(front, "Barn owls"), Visit(inner, "Your session has expired")])
    read = pages_read(hearth.profile, "owls", hearth.visibility(), 3)
    assert [(page.url, page.topic) for page in read] == [(front, None)]
