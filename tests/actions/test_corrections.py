import pytest

from hearth.actions.corrections import (
    answer_offer,
    file_site,
    filed_sites,
    move_pages,
    release_site,
    undo,
)
from hearth.actions.interests import pages_leaving_seal
from hearth.errors import HearthError
from hearth.learning.forgetting import Target, forget
from hearth.learning.intake import record
from hearth.store import history, site_topics
from hearth.store.site_topics import SEALED_BY_USER
from hearth.visit import Visit

CHESS, BIRDS = "Games/Tabletop/Chess", "Science/Biology/Birds"
BREAD, PUMP, LOAF = "https://a.example/1", "https://blog.a.example/2", "https://ba.example/3"
TITLES = {
    BREAD: "Sourdough bread recipe for beginners",
    PUMP: "Insulin pump therapy for type 1 diabetes",
    LOAF: "How to bake a crusty loaf of rye bread",
}


@pytest.fixture
def own(hearth):
    """Three pages, and where the classifier files each."""
    record(hearth.profile, [Visit(url, title) for url, title in TITLES.items()])
    found = relearned(hearth)
    assert [topic.split("/")[0] for topic in found.values()] == ["Food", "Health", "Food"]
    return found


def topics(hearth):
    filed = "SELECT url, topic FROM pages JOIN filings ON page_id = id ORDER BY id"
    return dict(hearth.profile.db.rows(filed))


def relearned(hearth):
    db = hearth.profile.db
    with db.transaction():
        history.queue(db, db.column("SELECT id FROM pages"))
    hearth.learner.drain()
    return topics(hearth)


def offered(hearth, asked=True):
    found = pages_leaving_seal(hearth.profile, hearth.visibility(asked=asked), slice(0, 9))
    return {page.url: page.proposed for page in found}


async def test_pages_move_at_once_by_any_spelling_and_stay(hearth, own):
    urls = ["http://www.a.example/1/?utm_source=x&token=y", PUMP]
    assert move_pages(hearth.profile, urls, BIRDS.lower()).topic == BIRDS
    assert topics(hearth) == relearned(hearth) == own | {BREAD: BIRDS, PUMP: BIRDS}


@pytest.mark.parametrize(
    ("url", "topic", "cause"),
    [
        ("https://a.example/none", "Food", "no page"),
        ("https://a.example:port/", "Food", "whole address"),
        (LOAF, "Fod", "no topic"),
    ],
)
async def test_a_move_that_cannot_be_made_changes_nothing(hearth, own, url, topic, cause):
    with pytest.raises(HearthError, match=cause):
        move_pages(hearth.profile, [BREAD, url], topic)
    assert topics(hearth) == own


async def test_a_filed_site_covers_later_pages_but_unseals_only_when_asked(hearth, own):
    move_pages(hearth.profile, [BREAD], BIRDS)
    file_site(hearth.profile, "https://www.a.example/", CHESS)
    assert topics(hearth) == own | {BREAD: CHESS}
    later = "https://shop.a.example/4"
    record(hearth.profile, [Visit(later, TITLES[LOAF])])
    assert relearned(hearth) == own | {BREAD: CHESS, later: CHESS}

    file_site(hearth.profile, "a.example", CHESS, unseal=True)
    assert topics(hearth)[PUMP] == relearned(hearth)[PUMP] == CHESS


async def test_a_sealed_site_is_hidden_until_it_is_reset(hearth, own):
    db = hearth.profile.db
    move_pages(hearth.profile, [BREAD], BIRDS)
    file_site(hearth.profile, "a.example", SEALED_BY_USER)
    assert topics(hearth) == relearned(hearth) == own | {BREAD: SEALED_BY_USER}
    assert not offered(hearth) and not filed_sites(db, hearth.visibility())
    assert [entry.site for entry in filed_sites(db, hearth.visibility(asked=True))] == ["a.example"]

    release_site(hearth.profile, "a.example")
    hearth.learner.drain()
    assert topics(hearth) == own
    with pytest.raises(HearthError, match="not filed or sealed"):
        release_site(hearth.profile, "a.example")


async def test_opening_a_sealed_site_never_exposes_its_sensitive_pages(hearth):
    file_site(hearth.profile, "a.example", SEALED_BY_USER)
    record(hearth.profile, [Visit(url, TITLES[url]) for url in (BREAD, PUMP)])
    hearth.learner.drain()
    file_site(hearth.profile, "a.example", CHESS)
    assert hearth.profile.policy().is_sealed(topics(hearth)[PUMP])
    hearth.learner.drain()
    assert topics(hearth)[BREAD] == CHESS and topics(hearth)[PUMP].startswith("Health")


async def test_a_subdomain_keeps_its_own_topic(hearth, own):
    later = "https://shop.a.example/4"
    record(hearth.profile, [Visit(later, TITLES[LOAF])])
    file_site(hearth.profile, "shop.a.example", BIRDS)
    hearth.learner.drain()
    file_site(hearth.profile, "a.example", CHESS)
    assert topics(hearth) == relearned(hearth) == own | {BREAD: CHESS, later: BIRDS}


@pytest.mark.parametrize(
    "correct",
    [
        lambda profile: move_pages(profile, [BREAD, LOAF], "Health"),
        lambda profile: move_pages(profile, [PUMP], CHESS),
        lambda profile: file_site(profile, "a.example", SEALED_BY_USER),
        lambda profile: file_site(profile, "a.example", CHESS, unseal=True),
        lambda profile: file_site(profile, "ba.example", "Health"),
        lambda profile: release_site(profile, "ba.example"),
    ],
)
async def test_any_correction_can_be_undone_once(hearth, own, correct):
    profile = hearth.profile
    file_site(profile, "ba.example", BIRDS)
    before = topics(hearth), site_topics.read(profile.db)
    done = correct(profile)
    assert relearned(hearth) != before[0]
    undo(profile, done.id)
    assert (topics(hearth), site_topics.read(profile.db)) == before
    assert relearned(hearth) == before[0]
    assert not profile.db.column("SELECT 1 FROM pages WHERE chosen_topic NOT NULL")
    with pytest.raises(HearthError, match="latest move"):
        undo(profile)


async def test_an_undo_is_refused_after_another_move_or_a_forgetting(hearth, own):
    first = move_pages(hearth.profile, [BREAD], CHESS)
    second = move_pages(hearth.profile, [LOAF], CHESS)
    with pytest.raises(HearthError, match="latest move"):
        undo(hearth.profile, first.id)
    forget(hearth.profile, Target(url=LOAF))
    with pytest.raises(HearthError, match="latest move"):
        undo(hearth.profile, second.id)


async def test_a_page_leaves_its_seal_only_on_the_users_word(hearth, own):
    db = hearth.profile.db
    db.run("UPDATE filings SET topic = 'Adult' WHERE topic LIKE 'Food%'")  # an earlier verdict
    assert relearned(hearth) == own | {BREAD: "Adult", LOAF: "Adult"}
    assert offered(hearth) == {BREAD: own[BREAD], LOAF: own[LOAF]}
    assert offered(hearth, asked=False) == {}
    with pytest.raises(HearthError, match="waiting to leave"):
        answer_offer(db, [BREAD, PUMP], unseal=True)

    answer_offer(db, [BREAD, LOAF], unseal=True)
    undo(hearth.profile)
    assert len(offered(hearth)) == 2
    answer_offer(db, [BREAD], unseal=True)
    answer_offer(db, [LOAF], unseal=False)
    assert topics(hearth) == relearned(hearth) == own | {LOAF: "Adult"}
    assert offered(hearth) == {}


@pytest.mark.parametrize("target", [Target(site="a.example"), Target(topic="Games")])
def test_forgetting_reaches_a_sites_topic(profile, target):
    file_site(profile, "blog.a.example", CHESS)
    forget(profile, target)
    assert site_topics.read(profile.db) == []
