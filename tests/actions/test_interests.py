import time

import pytest

from hearth.actions.corrections import move_pages
from hearth.actions.interests import find_pages, overview, pages_at, topics_under, unfiled_topics
from hearth.learning.intake import record
from hearth.ranking.worth import HALF_LIFE_DAYS
from hearth.store import marks
from hearth.topics import DOUBTFUL, Mark
from hearth.visit import Visit, moment

BIRDS, BIOLOGY = "Science/Biology/Birds", "Science/Biology"


def read(hearth, name, topic, days_ago=0):
    url = f"https://pages.example/{name}"
    record(hearth.profile, [Visit(url, name, visited_at=moment(time.time() - days_ago * 86_400))])
    move_pages(hearth.profile, [url], topic)
    hearth.learner.drain()


def flat(interest):
    below = [row for child in interest.children for row in flat(child)]
    return [(interest.topic, round(interest.weight, 2), interest.pages), *below]


def tree(hearth, with_sealed=False):
    return flat(overview(hearth.profile, hearth.visibility(asked=with_sealed)).tree)


def titles(hearth, branch, exact=False, with_sealed=False, part=slice(0, 9)):
    topics = topics_under(hearth.profile, branch, hearth.visibility(asked=with_sealed), exact=exact)
    return [page.title for page in pages_at(hearth.profile, topics, part)]


async def test_worth_fades_and_rolls_up_heaviest_first(hearth):
    read(hearth, "wren", BIRDS, days_ago=HALF_LIFE_DAYS)
    read(hearth, "cell", BIOLOGY, days_ago=2 * HALF_LIFE_DAYS)
    read(hearth, "soup", "Food")
    assert tree(hearth) == [
        ("", 1.75, 3),
        ("Food", 1, 1),
        ("Science", 0.75, 2),
        (BIOLOGY, 0.75, 2),
        (BIRDS, 0.5, 1),
    ]


async def test_sealed_pages_leave_no_trace_until_asked_for(hearth):
    marks.write(hearth.profile.db, BIRDS, Mark(sealed=True))
    read(hearth, "cell", BIOLOGY)
    before = tree(hearth)
    read(hearth, "wren", BIRDS)
    read(hearth, "rash", "Health")
    assert tree(hearth) == before
    assert (titles(hearth, ""), titles(hearth, "Health")) == (["cell"], [])
    assert {(BIRDS, 1, 1), ("Health", 1, 1), ("", 3, 3)} <= set(tree(hearth, with_sealed=True))
    assert titles(hearth, "", with_sealed=True) == ["rash", "wren", "cell"]


async def test_an_open_topic_shows_without_the_sealed_branch_above_it(hearth):
    marks.write(hearth.profile.db, "Science", Mark(sealed=True))
    marks.write(hearth.profile.db, BIRDS, Mark(sealed=False))
    read(hearth, "wren", BIRDS)
    assert tree(hearth) == [("", 1, 1), (BIRDS, 1, 1)]


async def test_the_pages_behind_a_topic(hearth):
    for days_ago, (name, topic) in enumerate(
        [("wren", BIRDS), ("cell", BIOLOGY), ("debt", "Money trouble"), ("coin", "Money")]
    ):
        read(hearth, name, topic, days_ago)
    assert titles(hearth, "Science") == ["wren", "cell"]
    assert titles(hearth, BIOLOGY, exact=True) == ["cell"]
    assert titles(hearth, "Money", with_sealed=True) == ["coin"]
    assert titles(hearth, "", part=slice(1, 2)) == ["cell"]


async def test_unfiled_pages_are_counted_apart_and_listed(hearth):
    read(hearth, "soup", "Food")
    read(hearth, "misc", "Games")
    hearth.profile.db.run("UPDATE filings SET topic = NULL WHERE topic = 'Games'")
    found = overview(hearth.profile, hearth.visibility(asked=True))
    assert (found.tree.pages, found.unfiled) == (1, 1)
    assert [page.title for page in pages_at(hearth.profile, [None], slice(0, 9))] == ["misc"]


async def test_doubtful_pages_are_unfiled_and_hidden_until_asked_for(hearth):
    read(hearth, "misc", "Games")
    hearth.profile.db.run("UPDATE filings SET topic = ?", DOUBTFUL)
    for asked in (False, True):
        visibility = hearth.visibility(asked=asked)
        found = overview(hearth.profile, visibility)
        assert (found.tree.pages, found.unfiled) == (0, int(asked))
    [page] = pages_at(hearth.profile, unfiled_topics(visibility), slice(0, 9))
    assert (page.topic, page.sealed, page.private) == (None, False, True)


@pytest.mark.parametrize(
    ("text", "with_sealed", "expected"),
    [
        ("ÉTÉ", False, ["Léopards-en-été"]),
        ("wren pages.example", False, ["wren-nest", "wren"]),
        ("http://www.pages.example/wren/?utm_source=x", False, ["wren"]),
        ("100%", False, []),
        ("rash", False, []),
        ("https://pages.example/rash", False, []),
        ("rash", True, ["rash"]),
    ],
)
async def test_finding_a_page(hearth, text, with_sealed, expected):
    for name in ("wren", "wren-nest", "Léopards-en-été"):
        read(hearth, name, BIRDS)
    read(hearth, "rash", "Health")
    found = find_pages(hearth.profile, text, hearth.visibility(asked=with_sealed), slice(0, 9))
    assert [page.title for page in found] == expected
