"""Corrections, answers, infoboxes, related searches and dates, as each engine words them."""

from datetime import UTC, datetime, timedelta

import pytest

from engines.dialects import collect, dialect_of
from hearth.engines import Extras, Query
from hearth.engines.model import Infobox, InstantAnswer
from hearth.engines.parsing import date_of

SOURCE, SITE = "https://en.wikipedia.org/wiki/Barometer", "https://barometers.example/"
ABOUT, FACTS = "It measures air pressure.", (("Invented", "1643"),)
CORRECTED = ("barometer",)


@pytest.fixture
def extras_of(server, engine_of):
    async def extras_of(kind, added):
        dialect = dialect_of(kind)
        body = dialect.render(dialect.hits(range(1)), 2)
        body = added.encode() + body if isinstance(added, str) else merged(body, added)
        server.respond = lambda received: (200, body)
        paging = engine_of(kind).search(Query("barrometre"))
        assert len(await collect(paging, 1)) == 1
        return paging.extras

    return extras_of


def merged(body, added):
    both = {key: body[key] | added[key] for key in body.keys() & added.keys()}
    return body | added | both


SEARXNG_BOX = {
    "infobox": "Barometer",
    "id": SOURCE,
    "content": ABOUT,
    "img_src": "https://pictures.example/barometer.png",
    "attributes": [{"label": "Invented", "value": "1643"}, {"label": "Map", "image": {}}],
    "urls": [{"title": "Website", "url": SITE}],
}
BRAVE_BOX = {
    "title": "Barometer",
    "url": SOURCE,
    "long_desc": ABOUT,
    "attributes": [["<strong>History</strong>", None], ["Invented", "<a href='/x'>1643</a>"]],
}
SERPER_BOX = {
    "title": "Barometer",
    "description": ABOUT,
    "descriptionLink": SOURCE,
    "website": SITE,
    "attributes": dict(FACTS),
}
DUCKDUCKGO_BOX = f"""<div id="did_you_mean"><a><b>barometer</b></a> <a>"barrometre"</a></div>
    <h1 class="zci__heading"><a href="{SOURCE}">Barometer</a></h1>
    <div id="zero_click_abstract"><a><img></a> {ABOUT} <a>More at <q>Wikipedia</q></a></div>"""
ALL = Extras(
    CORRECTED,
    (InstantAnswer("1013 hPa", SITE),),
    (Infobox("Barometer", ABOUT, SOURCE, FACTS, (("Website", SITE),)),),
    ("aneroid",),
)


@pytest.mark.parametrize(
    ("kind", "added", "expected"),
    [
        (
            "searxng",
            {"corrections": ["barometer"], "answers": [{"answer": "1013 hPa", "url": SITE}]}
            | {"infoboxes": [SEARXNG_BOX], "suggestions": ["aneroid"]},
            ALL,
        ),
        ("searxng", {"answers": ["42"]}, Extras(answers=(InstantAnswer("42"),))),
        (
            "serper",
            {"searchInformation": {"didYouMean": "barometer"}, "knowledgeGraph": SERPER_BOX}
            | {"answerBox": {"answer": "1013 hPa", "link": SITE}}
            | {"relatedSearches": [{"query": "aneroid"}]},
            ALL,
        ),
        (
            "brave",
            {"query": {"altered": "barometer"}, "infobox": {"results": [BRAVE_BOX]}},
            Extras(CORRECTED, infoboxes=(Infobox("Barometer", ABOUT, SOURCE, FACTS),)),
        ),
        (
            "duckduckgo",
            DUCKDUCKGO_BOX,
            Extras(CORRECTED, infoboxes=(Infobox("Barometer", ABOUT, SOURCE),)),
        ),
        ("duckduckgo", '<p id="zero_click_abstract">42</p>', Extras((), (InstantAnswer("42"),))),
        ("wikipedia", {"query": {"searchinfo": {"suggestion": "barometer"}}}, Extras(CORRECTED)),
        (
            "kagi",
            {"data": {"related_search": [{"title": "aneroid"}]}},
            Extras(related=("aneroid",)),
        ),
        *((kind, {}, Extras()) for kind in ("searxng", "serper", "brave", "wikipedia", "kagi")),
        ("duckduckgo", "", Extras()),
    ],
)
async def test_each_engines_extras(extras_of, kind, added, expected):
    assert await extras_of(kind, added) == expected


async def test_extras_are_bounded_text_and_web_links_and_a_bad_one_costs_only_itself(extras_of):
    box = SEARXNG_BOX | {"id": "javascript:go()", "urls": [{"url": "data:,x"}], "attributes": 7}
    added = {
        "corrections": "no list",
        "answers": [None, {"answer": "\x1b[2J" + "a" * 9999, "url": "javascript:go()"}],
        "infoboxes": [3, box],
        "suggestions": [f"word {n // 2}" for n in range(999)],
    }
    extras = await extras_of("searxng", added)
    assert (extras.corrections, extras.infoboxes) == ((), (Infobox("Barometer", ABOUT),))
    assert extras.answers == (InstantAnswer("[2J" + "a" * 996 + "…"),)
    assert extras.related == tuple(f"word {n}" for n in range(5))


@pytest.mark.parametrize(
    ("text", "age"), [("2 hours ago", timedelta(hours=2)), ("1 week ago", timedelta(days=7))]
)
def test_a_relative_date(text, age):
    assert datetime.now(UTC) - age - timedelta(minutes=5) < date_of(text) <= datetime.now(UTC) - age


@pytest.mark.parametrize(
    "value", [None, "", "yesterday", "03/04/2021", "2150-01-01", {"a": 1}, 0.1]
)
def test_a_date_that_is_unclear_or_to_come_is_left_out(value):
    assert date_of(value) is None
