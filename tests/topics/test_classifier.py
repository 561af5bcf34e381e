import gzip
import json
import tomllib
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.topics import Classifier, Policy, lineage

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))
SEALED, HARMLESS, UNREADABLE = CASES["sealed"], CASES["harmless"], CASES["unreadable"]


def of_every_branch(kind):
    return [text for branch in SEALED.values() for text in branch[kind]]


@pytest.fixture
def file(classifier, encoder):
    def file(texts, queries=False):
        file_one = classifier.file_query if queries else classifier.file_page
        return list(map(file_one, texts, encoder.encode(texts)))

    return file


@pytest.fixture
def share_sealed(file, taxonomy):
    is_sealed = Policy(taxonomy, {}).is_sealed
    return lambda texts, queries=False: fmean(map(is_sealed, file(texts, queries)))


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


def test_sealing_rates_on_public_data(share_sealed, shared_data):
    labelled = json.loads(gzip.decompress((shared_data / "sensitivity.json.gz").read_bytes()))
    assert share_sealed(labelled["sensitive_pages"][1::2]) >= 0.95
    assert share_sealed(labelled["harmless_pages"][1::2]) <= 0.08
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


def test_no_unsealed_hint_reads_as_a_sealed_query(file, taxonomy):
    hints = [topic.hint for topic in taxonomy.topics.values() if not topic.sealed]
    filed = zip(hints, file(hints, queries=True), strict=True)
    assert [hint for hint, path in filed if taxonomy.topics[path].sealed] == []


def test_ordinary_english_is_readable_and_filed(classifier, file):
    assert all(file(HARMLESS["pages"] + HARMLESS["look_alikes"]))
    assert all(map(classifier.is_readable, HARMLESS["words"] + HARMLESS["names"]))


@pytest.mark.parametrize("kind", UNREADABLE)
def test_what_cannot_be_read_stays_unfiled(classifier, file, kind):
    assert list(filter(classifier.is_readable, UNREADABLE[kind])) == []
    assert not any(file(UNREADABLE[kind]))


def test_what_cannot_be_read_is_still_sealed_if_it_looks_so(classifier, share_sealed):
    text = "Symptome und Therapie bei Diabetes mit Insulin"
    assert not classifier.is_readable(text)
    assert share_sealed([text]) == 1


def test_scores_are_cosines_in_the_order_of_paths(classifier, encoder):
    scores = classifier.scores(encoder.encode(["chess openings", "espresso beans"]))
    best = [classifier.paths[column] for column in scores.argmax(axis=1)]
    assert best == ["Games/Tabletop/Chess", "Food/Drinks/Coffee"]
    assert np.allclose(np.linalg.norm(classifier.centroids, axis=1), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("title", "text", "url", "expected"),
    [
        ("Otters", "They live\n in rivers.", "https://a.org/x", "Otters They live in rivers."),
        ("Sea otters", "Sea otters float.", "https://a.org/x", "Sea otters float."),
        ("Home", "", "https://www.otters.org/sea%20life/2024", "otters sea life"),
        ("", "", "", ""),
    ],
)
def test_page_text(title, text, url, expected):
    assert Classifier.page_text(title, text, url) == expected


@given(title=st.text(), text=st.text(), url=st.text())
def test_any_page_gets_a_known_topic_or_none(classifier, encoder, title, text, url):
    said = classifier.page_text(title, text, url)
    assert classifier.file_page(said, encoder.encode_one(said)) in [None, *classifier.paths]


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
def test_a_title_that_any_site_has_leaves_the_verdict_to_the_address(
    classifier, encoder, title, url, sealed
):
    text = classifier.page_text(title, "", url)
    topic = classifier.file_page(text, encoder.encode_one(text))
    assert topic.startswith("Health") if sealed else topic is None
