from datetime import UTC, datetime, timedelta

import pytest

from hearth.errors import HearthError
from hearth.learning.forgetting import Target, forget
from hearth.visit import Visit
from privacy.world import learn

NOON = datetime(2026, 3, 14, 12).astimezone(UTC)
FILLER = "This paragraph only takes up room before the part that matters. " * 30
PAGES = {
    "cook.example/bacon": ("Lentil soup with bacon", ""),
    "veg.cook.example/lemon": ("Soup of red lentil and lemon", ""),
    "trains.example/pass": ("Japan Rail Pass: prices and where to buy", ""),
    "db.example/vacuum": ("VACUUM", f"{FILLER}It reclaims storage held by dead tuples. {FILLER}"),
    "band.example/who": ("The Who", ""),
    "books.example/it": ("It", ""),
    "books.example/long": ("Why it matters who the reader is", ""),
    "inu.example/": ("子犬の育て方", ""),
    "seoul.example/": ("서울에서 맛있는 국수", ""),
    "essen.example/suppe": ("Kartoffelsuppe mit Majoran", ""),
    "essen.example/kaese": ("Käse aus dem Allgäu", ""),
    "essen.example/broetchen": ("Broetchen backen", ""),
    "clinic.example/": ("Insulin doses for type 2 diabetes with lentil meals", ""),
}


@pytest.fixture
def find(hearth):
    visits = [
        Visit(f"https://{name}", title, text, NOON + timedelta(days=days))
        for days, (name, (title, text)) in enumerate(PAGES.items())
    ]
    learn(hearth, visits)

    def find(typed, *, asked=True, **options):
        return hearth.finder.find(typed, hearth.visibility(asked=asked), **{"limit": 50} | options)

    return find


def names(found):
    return [page.url.removeprefix("https://") for page in found.pages]


def test_half_remembered_words_find_the_page_first(find):
    wanted = {
        "japan train ticket": "trains.example/pass",
        "that article about vacuuming": "db.example/vacuum",
        "vaccum": "db.example/vacuum",
        "majroan": "essen.example/suppe",
        "kartof": "essen.example/suppe",
        "suppe": "essen.example/suppe",
        "allgaeu": "essen.example/kaese",
        "brötchen": "essen.example/broetchen",
        "犬": "inu.example/",
        "서울": "seoul.example/",
        "The Who": "band.example/who",
        "It": "books.example/it",
        "https://www.trains.example/pass?utm_source=x": "trains.example/pass",
        "db.example/vacuum": "db.example/vacuum",
    }
    assert {typed: next(iter(names(find(typed))), None) for typed in wanted} == wanted
    assert names(find("bicycle gears")) == []


def test_operators_bind(find):
    bacon, lemon = "cook.example/bacon", "veg.cook.example/lemon"
    wanted = {
        "lentil -bacon -insulin": {lemon},
        'lentil -"soup with bacon" -insulin': {lemon},
        '"lentil soup"': {bacon},
        "lentil site:cook.example": {bacon, lemon},
        "lentil site:cook.example -site:veg.cook.example": {bacon},
        "lentil site:ook.example": set(),
        "site:cook.example": {bacon, lemon},
        "lentil before:2026-03-15": {bacon},
        "lentil after:2026-03-15 before:2026-03-16": {lemon},
        "lentil after:2027": set(),
    }
    assert {typed: set(names(find(typed))) for typed in wanted} == wanted
    with pytest.raises(HearthError, match="'03/04/2026' is not a date"):
        find("lentil after:03/04/2026")


def test_the_passage_is_the_one_that_matches(find):
    text = find("dead tuples").pages[0].text
    assert text.startswith("… ")
    assert "reclaims storage held by dead tuples" in text


def test_a_page_read_often_passes_its_twin(hearth, find):
    often = [NOON + timedelta(hours=hours) for hours in range(5)]
    learn(hearth, [Visit("https://a.example/", "Sourdough starter", visited_at=at) for at in often])
    learn(hearth, [Visit("https://b.example/", "Sourdough starter", visited_at=often[-1])])
    assert names(find("sourdough"))[:2] == ["a.example/", "b.example/"]


def test_without_words_each_page_is_listed_once_a_day(hearth, find):
    again = [NOON + timedelta(days=20, minutes=minutes) for minutes in (0, 5)]
    learn(hearth, [Visit("https://cook.example/bacon", visited_at=at) for at in again])
    found = find("")
    assert found.is_by_day
    assert names(found) == ["cook.example/bacon", *reversed(PAGES)]
    assert found.pages[0].last_at == again[1].timestamp()
    assert names(find("", limit=2, offset=1)) == names(found)[1:3]


def test_sealed_pages_show_only_for_a_sealed_query(find):
    for typed in ("", "lentil soup recipe", "site:clinic.example"):
        assert "clinic.example/" not in names(find(typed, asked=False))
    assert names(find("diabetes insulin", asked=False)) == ["clinic.example/"]


def test_an_unreadable_page_shows_for_its_words_and_nothing_else(find):
    assert "inu.example/" in names(find("犬", asked=False))
    assert "essen.example/suppe" in names(find("kartoffel", asked=False))
    for typed in ("", "猫の育て方"):
        assert "inu.example/" in names(find(typed))
        assert "inu.example/" not in names(find(typed, asked=False))


def test_the_vocabulary_follows_learning_and_forgetting(hearth, find):
    assert find("zwiebel").terms == ["zwiebel"]
    learn(hearth, [Visit("https://new.example/", "Zwiebelkuchen")])
    assert names(find("zwiebel"))[0] == "new.example/"
    forget(hearth.profile, Target(site="new.example"))
    assert find("zwiebel").terms == ["zwiebel"]


def test_words_find_pages_without_a_model(hearth):
    hearth.models.problem = "There is no model."
    learn(hearth, [Visit("https://a.example/", "Kartoffelsuppe")])
    found = hearth.finder.find("kartoffel", hearth.visibility(asked=True), limit=5)
    assert names(found) == ["a.example/"]
