import pytest

from hearth.config import Ranking
from hearth.engines import Query, Result
from hearth.learning.forgetting import Target, forget
from hearth.privacy.generalise import Withheld
from hearth.privacy.ledger import open_gate
from hearth.search.request import SearchRequest
from hearth.store import ledger
from hearth.topics.model import load_model
from hearth.visit import Visit
from privacy.world import (
    BIRDS,
    CARS,
    OTHERS,
    STRANGE,
    TAXONOMY,
    WILDLIFE,
    first_page_only,
    learn,
    listing,
    mark,
    pages,
    set_threshold,
    ten_interests,
)

BIOLOGY = "Science/Biology"


@pytest.fixture
async def profile_of_ten(hearth):
    learn(hearth, ten_interests())
    return hearth.profile


def topic_of(profile, query):
    return load_model(Ranking().model).topic_of_query(query, profile.policy())


def gate(profile, query="jaguar", operator="engine"):
    return open_gate(
        profile, load_model(Ranking().model), operator, query, topic_of(profile, query)
    )


def decide(profile, query="jaguar", topics=STRANGE, *, through=None, whole_profile=False):
    vectors = load_model(Ranking().model).encoder.encode(
        [result["title"] for result in listing(topics)]
    )
    return (through or gate(profile, query)).decide(
        [Result(**r) for r in listing(topics)], vectors, whole_profile=whole_profile
    )


def test_what_an_older_release_filed_feeds_no_hint(hearth, profile_of_ten):
    set_threshold(profile_of_ten, 0.1)
    with profile_of_ten.db.change():
        profile_of_ten.db.run("UPDATE filings SET model = 'older'")
    assert "filed again" in decide(profile_of_ten).withheld
    hearth.learner.catch_up()
    learn(hearth, [])
    assert decide(profile_of_ten).topic == WILDLIFE


@pytest.mark.parametrize(
    ("threshold", "marks", "topic", "charge"),
    [
        pytest.param(0.1, {}, WILDLIFE, 1, id="the interest"),
        pytest.param(0.05, {}, BIOLOGY, 0.25, id="its parent"),
        pytest.param(0.1, {"sensitivity": 2}, BIOLOGY, 0.25, id="sensitive"),
        pytest.param(0.01, {"sensitivity": 0}, WILDLIFE, 0, id="free to tell"),
    ],
)
def test_a_buried_sense_is_hinted_and_charged(profile_of_ten, threshold, marks, topic, charge):
    set_threshold(profile_of_ten, threshold)
    mark(profile_of_ten, WILDLIFE, **marks)
    for _ in ("first", "repeat"):
        told = decide(profile_of_ten)
        assert (told.topic, told.hint) == (topic, profile_of_ten.taxonomy.topics[topic].hint)
        assert told.risk == pytest.approx(charge / 10)
        assert ledger.told(profile_of_ten.db, "engine") == {topic: charge}


@pytest.mark.parametrize(
    ("query", "topics", "threshold", "reason"),
    [
        ("jaguar", STRANGE, None, "not chosen"),
        ("jaguar", STRANGE, 0, "threshold is 0"),
        ("jaguar", STRANGE, 0.02, "budget"),
        ("jaguar", [WILDLIFE], 1, "already cover"),
        ("jaguar", [WILDLIFE, *STRANGE[:2]], 0.1, "already cover"),
        ("orion", STRANGE, 1, "none of your interests"),
        ("diabetes symptoms", STRANGE, 1, "on a sealed subject"),
        ("ягуар", STRANGE, 1, "hints are in English"),
        ("snow leopard habitat diet range", STRANGE, 1, "already clear"),
    ],
)
def test_why_a_hint_is_withheld(profile_of_ten, query, topics, threshold, reason):
    set_threshold(profile_of_ten, threshold)
    told = decide(profile_of_ten, query, topics)
    assert reason in told.withheld
    assert (told.hint, told.topic, ledger.disclosures(profile_of_ten.db)) == (None, None, [])


async def test_a_word_of_another_language_gets_no_hint(profile_of_ten, hearth, encoder):
    query = "jaguar usato"
    learn(hearth, pages(WILDLIFE, word=query))
    assert encoder.language_of(query) == "en"
    assert "hints are in English" in decide(profile_of_ten, query).withheld


def test_results_in_another_language_get_no_hint(profile_of_ten, encoder):
    titles = [f"Jaguar mit {doors} Türen gebraucht kaufen und verkaufen" for doors in range(6)]
    results = [Result(f"https://auto{n}.example/", title) for n, title in enumerate(titles)]
    told = gate(profile_of_ten).decide(results, encoder.encode(titles), whole_profile=False)
    assert "hints are in English" in told.withheld


@pytest.mark.parametrize(("language", "is_hinted"), [("de", False), ("en-GB", True), (None, True)])
async def test_the_language_setting_counts(profile_of_ten, hearth, engine, language, is_hinted):
    engine.answer = first_page_only(listing())
    await hearth.searcher.search(SearchRequest(Query("jaguar", language=language)))
    assert bool(ledger.disclosures(profile_of_ten.db)) == is_hinted


async def test_no_hint_on_the_strength_of_one_page(profile_of_ten, hearth):
    learn(hearth, pages(WILDLIFE, 1, "falcon"))
    assert decide(profile_of_ten, "falcon").withheld == Withheld.NO_INTEREST.value
    learn(hearth, pages(WILDLIFE, 2, "falcon"))
    assert decide(profile_of_ten, "falcon").topic == WILDLIFE


def test_no_hint_that_repeats_the_query(profile_of_ten):
    assert decide(profile_of_ten, "wildlife").withheld == Withheld.REPEATS.value


async def test_no_hint_when_the_results_are_all_from_the_same_field(profile_of_ten, hearth):
    learn(hearth, pages("Computing/Programming/Python", word="cursor"))
    computing = [t for t in TAXONOMY.children("Computing") if "Programming" not in t]
    assert decide(profile_of_ten, "cursor").hint
    assert decide(profile_of_ten, "cursor", computing).withheld == Withheld.ALREADY_CLEAR.value


def test_a_cheap_hint_needs_less_reason(profile_of_ten):
    third_served = [WILDLIFE, *STRANGE[:2]]
    assert decide(profile_of_ten, topics=third_served).withheld == Withheld.SERVED.value
    assert decide(profile_of_ten).topic == WILDLIFE
    assert decide(profile_of_ten, topics=third_served).topic == WILDLIFE


async def test_budget_is_not_spent_on_a_word_that_was_read_everywhere(hearth):
    learn(hearth, [page for topic in [WILDLIFE, *OTHERS] for page in pages(topic, word="orion")])
    assert decide(hearth.profile, "orion").withheld == Withheld.UNSURE.value


async def test_a_topic_that_is_no_interest_is_stood_in_for(profile_of_ten, hearth):
    learn(hearth, pages(BIRDS, 2, "crane"))
    assert decide(profile_of_ten, "crane").topic in (WILDLIFE, BIOLOGY)


async def test_a_title_outweighs_passing_mentions(profile_of_ten, hearth):
    passing = [Visit(p.url, p.title, f"{p.text} jaguar") for p in pages(CARS, 6)]
    learn(hearth, passing)
    assert decide(profile_of_ten).topic == WILDLIFE


@pytest.mark.parametrize(("more_pages", "topic"), [(0, WILDLIFE), (12, None)])
async def test_a_word_never_read_is_hinted_for_main_interests_only(
    profile_of_ten, hearth, more_pages, topic
):
    learn(hearth, [page for other in OTHERS for page in pages(other, more_pages)])
    assert decide(profile_of_ten, "orion", [WILDLIFE, *STRANGE]).topic == topic


@pytest.mark.parametrize("fields", [{"muted": True}, {"sealed": True}])
@pytest.mark.parametrize("topic", [WILDLIFE, "Science"])
def test_neither_a_marked_interest_nor_its_parent_is_named(profile_of_ten, topic, fields):
    set_threshold(profile_of_ten, 1)
    mark(profile_of_ten, topic, **fields)
    assert decide(profile_of_ten, topics=[WILDLIFE, *STRANGE]).withheld


async def test_a_query_near_a_topic_that_the_user_sealed_goes_bare(profile_of_ten, hearth):
    query, near = "tea or espresso", "Food/Drinks/Tea and soft drinks"
    learn(hearth, pages(OTHERS[0], word=query))
    mark(profile_of_ten, "Sports/Motorsport", sealed=True)
    assert decide(profile_of_ten, query).hint
    assert topic_of(profile_of_ten, query) != near
    mark(profile_of_ten, near, sealed=True)
    assert topic_of(profile_of_ten, query) == near
    assert "sealed subject" in decide(profile_of_ten, query).withheld


async def test_only_an_engine_that_reads_profiles_gets_more_than_one_topic(profile_of_ten, hearth):
    learn(hearth, pages(CARS, word="jaguar"))
    set_threshold(profile_of_ten, 1)
    hinted = decide(profile_of_ten, through=gate(profile_of_ten, operator="ordinary"))
    assert (hinted.profile, list(ledger.told(profile_of_ten.db, "ordinary"))) == (
        {},
        [hinted.topic],
    )
    told = decide(profile_of_ten, whole_profile=True)
    assert (
        {WILDLIFE, CARS} <= told.profile.keys() == ledger.told(profile_of_ten.db, "engine").keys()
    )
    assert told.hint is None


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda profile: ledger.charge(profile.db, "engine", {OTHERS[0]: 1}),
        lambda profile: mark(profile, WILDLIFE, sealed=True),
        lambda profile: mark(profile, WILDLIFE, muted=True),
        lambda profile: set_threshold(profile, 0.01),
        lambda profile: forget(profile, Target(topic=WILDLIFE)),
    ],
    ids=["spent", "sealed", "muted", "lowered", "forgotten"],
)
def test_a_change_during_the_search_is_heeded(profile_of_ten, meanwhile):
    waiting = gate(profile_of_ten)
    meanwhile(profile_of_ten)
    assert decide(profile_of_ten, through=waiting).withheld
    assert WILDLIFE not in ledger.told(profile_of_ten.db, "engine")


def test_what_cannot_be_written_down_is_not_sent(profile_of_ten):
    profile_of_ten.db.run("PRAGMA query_only = ON")
    assert decide(profile_of_ten).withheld == "the ledger could not be written"


def test_results_that_could_not_be_read_get_no_hint(profile_of_ten):
    assert (
        "no language model" in gate(profile_of_ten).decide([], None, whole_profile=False).withheld
    )
