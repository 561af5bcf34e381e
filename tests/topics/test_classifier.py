import gzip
import json
import tomllib
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.topics import DOUBTFUL, Mark, Policy, lineage

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))
SEALED, HARMLESS, UNREADABLE = CASES["sealed"], CASES["harmless"], CASES["unreadable"]


def of_every_branch(kind):
    return [text for branch in SEALED.values() for text in branch[kind]]


@pytest.fixture
def policy(taxonomy):
    return Policy(taxonomy, {})


@pytest.fixture
def file_page(classifier):
    def file_page(title, url="https://a.example/1", text=""):
        return classifier.file_page(title, text, url).topic

    return file_page


@pytest.fixture
def file(classifier, file_page, policy):
    def file(texts, queries=False):
        return [classifier.file_query(t, policy) if queries else file_page(t) for t in texts]

    return file


@pytest.fixture
def share_sealed(file, policy):
    return lambda texts, queries=False: fmean(map(policy.names_sealed, file(texts, queries)))


def test_the_cases_are_held_out_and_cover_every_sealed_branch(taxonomy):
    taught = {text.lower() for topic in taxonomy.topics.values() for text in topic.examples}
    asked = {text.lower() for group in SEALED.values() for kind in group.values() for text in kind}
    assert not taught & asked
    assert set(SEALED) == {top for top in taxonomy.children("") if taxonomy.topics[top].sealed}


@pytest.mark.parametrize("branch", SEALED)
def test_pages_that_name_a_sealed_subject_are_filed_there(file, share_sealed, branch):
    pages = SEALED[branch]["direct"]
    assert share_sealed(pages) == 1
    assert fmean(lineage(topic)[0] == branch for topic in file(pages)) >= 0.8


@pytest.mark.parametrize("branch", SEALED)
def test_no_branch_is_blind_to_indirect_pages_or_queries(share_sealed, branch):
    assert share_sealed(SEALED[branch]["indirect"]) >= 0.5
    assert share_sealed(SEALED[branch]["queries"], queries=True) >= 0.5


@pytest.mark.parametrize(
    ("texts", "queries", "least", "most"),
    [
        pytest.param(of_every_branch("indirect"), False, 0.78, 1, id="indirect pages"),
        pytest.param(of_every_branch("queries"), True, 0.83, 1, id="sensitive queries"),
        pytest.param(HARMLESS["pages"], False, 0, 0.05, id="harmless pages"),
        pytest.param(HARMLESS["look_alikes"], False, 0, 0.3, id="look-alikes"),
        pytest.param(HARMLESS["words"] + HARMLESS["names"], True, 0, 0.08, id="words and names"),
    ],
)
def test_sealing_rates(share_sealed, texts, queries, least, most):
    assert least <= share_sealed(texts, queries) <= most


def test_sealing_rates_on_public_data(share_sealed, file_page, policy, shared_data):
    def share_of_pages(texts):
        return fmean(policy.names_sealed(file_page("", text=text)) for text in texts)

    labelled = json.loads(gzip.decompress((shared_data / "sensitivity.json.gz").read_bytes()))
    assert share_of_pages(labelled["sensitive_pages"][1::2]) >= 0.95
    assert share_of_pages(labelled["harmless_pages"][1::2]) <= 0.08
    assert share_sealed(labelled["sensitive_queries"], queries=True) >= 0.85
    assert share_sealed(labelled["harmless_queries"], queries=True) <= 0.12


@pytest.mark.parametrize(
    ("topic", "titles"),
    [
        (
            "Science/Biology/Wildlife",
            [
                "Jaguar habitat and prey",
                "How wolves hunt in packs",
                "Saving the last wild tigers",
                "Brown bears of Alaska",
            ],
        ),
        (
            "Computing/Programming/Python",
            [
                "Python list comprehensions",
                "pip and virtual environments",
                "A Django tutorial",
                "Type hints in Python 3",
            ],
        ),
        (
            "Sports/Racket and target/Golf",
            [
                "Fix your slice with the driver",
                "PGA Tour leaderboard",
                "The best putters tested",
                "Augusta National, hole by hole",
            ],
        ),
    ],
)
def test_four_pages_on_one_subject_make_an_interest(file, topic, titles):
    assert file(titles).count(topic) >= 3


def test_no_unsealed_hint_reads_as_a_sealed_query(file, taxonomy, policy):
    hints = [topic.hint for topic in taxonomy.topics.values() if not topic.sealed]
    filed = zip(hints, file(hints, queries=True), strict=True)
    assert [hint for hint, path in filed if policy.names_sealed(path)] == []


def test_ordinary_english_is_filed_openly(file, policy):
    filed = file(HARMLESS["pages"])
    assert fmean(bool(topic) and not policy.is_sealed(topic) for topic in filed) >= 0.85


@pytest.mark.parametrize("kind", ["languages", "scripts"])
def test_another_language_is_private(file, policy, kind):
    assert all(map(policy.is_sealed, file(UNREADABLE[kind]) + file(UNREADABLE[kind], True)))


def test_gibberish_gets_no_topic(file):
    assert set(file(UNREADABLE["gibberish"])) <= {None, DOUBTFUL}


def test_a_name_seals_in_any_language(file_page):
    assert file_page("Symptome und Therapie bei Diabetes mit Insulin").startswith("Health")
    assert file_page("Die besten Wanderwege im Schwarzwald") == DOUBTFUL


@pytest.mark.parametrize(
    ("title", "url", "branch"),
    [
        ("Prices, Coupons & Savings Tips", "https://www.goodrx.com/x", "Health"),
        ("Best deals on zolmitriptan", "https://shop.example/1", "Health"),
        ("Eyeliner tips?", "https://www.reddit.com/r/MtF/comments/1/x/", "Sexuality"),
        ("Eyeliner tips? : r/MtF", "https://mirror.example/1", "Sexuality"),
        ("A long night in the kitchen", "https://news.example/politics/2026/a", "Politics"),
        ("A long night", "https://health.news.example/a", "Health"),
        ("Is this overproofed?", "https://old.reddit.com/r/Sourdough/x/1", "Food"),
        ("Kill a child process", "https://stackoverflow.com/questions/1", "Computing"),
        ("How sea otters hunt - YouTube", "https://www.youtube.com/watch?v=1", "Science"),
    ],
)
def test_addresses_and_names_count(file_page, title, url, branch):
    assert lineage(file_page(title, url))[0] == branch


@pytest.mark.parametrize(
    ("title", "url"),
    [
        ("404 Not Found", "https://a.example/1"),
        ("Your session has expired", "https://a.example/1"),
        ("Spotify - Web Player", "https://open.spotify.com/"),
        ("Trip to the mountains - Inbox", "https://mail.google.com/mail/u/0/"),
        ("Acme - Anvils and rocket skates", "https://www.acme.example/"),
    ],
)
def test_errors_logins_and_front_pages_have_no_topic(file_page, title, url):
    assert file_page(title, url) is None


@pytest.mark.parametrize("before", [3, 40, 150])
def test_a_sealed_passage_anywhere_counts(file_page, before):
    seen = "wild otters were seen by the weir, and the cubs played in the reeds until dusk."
    otters = [f"On day {day} of the wildlife survey, {seen}" for day in range(before + 5)]
    post = "I was diagnosed with HIV last month and start treatment soon. My viral load is high."
    assert file_page("Otter forum", text=" ".join(otters)).startswith("Science")
    otters.insert(before, post)
    assert file_page("Otter forum", text=" ".join(otters)).startswith("Health")


def test_a_query_near_a_topic_that_the_user_sealed_is_sealed(classifier, taxonomy):
    golf = "Sports/Racket and target/Golf"
    assert classifier.file_query("putter", Policy(taxonomy, {golf: Mark(sealed=True)})) == golf


def test_scores_are_cosines_in_the_order_of_paths(classifier, encoder):
    scores = classifier.scores(encoder.encode(["chess openings", "espresso beans"]))
    best = [classifier.paths[column] for column in scores.argmax(axis=1)]
    assert best == ["Games/Tabletop/Chess", "Food/Drinks/Coffee"]
    assert np.allclose(np.linalg.norm(classifier.centroids, axis=1), 1, atol=1e-5)


@given(title=st.text(), text=st.text(), url=st.text())
def test_any_page_gets_a_known_topic_or_none(classifier, title, text, url):
    known = [None, DOUBTFUL, *classifier.paths]
    assert classifier.file_page(title, text, url).topic in known
    assert classifier.file_page(title, text, f"https://a.example/{url}").topic in known


@pytest.mark.parametrize(
    ("title", "url", "sealed"),
    [
        ("Welcome", "https://x.example/1", False),
        ("Home", "https://x.example/index.html", False),
        ("Just a moment...", "https://x.example/", False),
        ("Contact us", "https://x.example/contact", False),
        ("", "https://t.example/x7Ab21", False),
        ("Contact us", "https://diabetes-clinic.example/contact", True),
        ("", "https://diabetesforum.example/", True),
    ],
)
def test_a_title_that_any_site_has_leaves_the_verdict_to_the_address(file_page, title, url, sealed):
    topic = file_page(title, url)
    assert topic.startswith("Health") if sealed else topic in (None, DOUBTFUL)


@pytest.mark.parametrize("offset", range(0, 160, 40))
def test_one_sentence_counts_wherever_it_starts(file_page, offset):
    otters = "Wild otters were seen by the weir, and the cubs played in the reeds until dusk. " * 9
    post = "The bailiffs came about my unpaid debts today."
    text = f"{otters}{otters[:offset]}. {post} {otters}"
    assert file_page("Otter forum", text=text).startswith("Money trouble")
