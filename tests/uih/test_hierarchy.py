import subprocess
import sys

import pytest

from hearth.ranking.term_space import TermSpace
from hearth.store.pages import Page
from hearth.uih.correlation import find_phrases
from hearth.uih.hierarchy import build_hierarchy, readable_clusters, without_repeats

TEXTS = [
    *3 * ["leopards stalking antelopes savanna"],
    *2 * ["engines pistons gearboxes clutches"],
    "savanna engines",
]
PAGES = [Page(n, "", "", "", text, "", None, 0) for n, text in enumerate(TEXTS)]


def test_a_phrase_is_a_pair_that_meets_more_than_by_chance():
    pages = [["snow", "leopard", f"x{n}", "new", f"y{n}", "page", f"z{n}"] for n in range(12)]
    assert find_phrases(pages + 3 * [["new", "page"]]) == {"snow leopard"}


def test_finding_phrases_leaves_nltk_out_of_the_process():
    program = """import sys
from hearth.uih.correlation import find_phrases
print(find_phrases([["snow", "leopard", str(n)] for n in range(9)]), "nltk" in sys.modules)"""
    said = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert said.strip() == "{'snow leopard'} False"


def test_clusters_read_as_words_and_name_their_pages():
    topics = dict(enumerate(3 * ["Cats"] + 2 * ["Cars"] + [None]))
    cats, cars = readable_clusters(build_hierarchy(PAGES), topics)
    assert set(" ".join(cats.words).split()) == set(TEXTS[0].split())
    assert (sorted(cats.page_ids), cats.topics) == ([0, 1, 2], 3 * ["Cats"])
    assert (sorted(cars.words), sorted(cars.page_ids)) == (sorted(TEXTS[3].split()), [3, 4])


@pytest.mark.parametrize(("gap", "is_phrase"), [(" ", True), (", ", False), (" and ", False)])
def test_a_phrase_is_said_in_one_breath(gap, is_phrase):
    pages = [Page(n, "", "", "", f"snow{gap}leopard {n}", "", None, 0) for n in range(9)]
    assert ("snow leopard" in build_hierarchy(pages).depth) == is_phrase


@pytest.mark.parametrize(
    ("phrases", "kept"),
    [
        (["golf", "golf club", "golf course", "course"], ["golf club", "course"]),
        (["horses", "stud", "quarter horse"], ["stud", "quarter horse"]),
    ],
)
def test_each_word_is_said_once(phrases, kept):
    assert without_repeats(phrases) == kept


def test_the_querys_own_words_match_nothing():
    wording = TermSpace(build_hierarchy(PAGES), "jaguar")
    results = [wording.bag(text, "", "") for text in ["pistons", "clutches", "leopards", "jaguar"]]
    page = wording.bag("pistons", "jaguar", "")
    assert wording.likeness(results, [page])[:, 0] == pytest.approx([1, 0, 0, 0])


def test_a_query_is_expanded_by_the_other_terms_of_its_cluster():
    wording = TermSpace(build_hierarchy(PAGES), "pistons")
    results = [wording.bag(text, "", "") for text in ["clutches", "leopards", "pistons"]]
    assert [wording.in_querys_cluster(bag) for bag in results] == pytest.approx([1, 0, 0])


def test_coverage_grows_with_the_results_that_use_a_pages_terms():
    wording = TermSpace(build_hierarchy(PAGES), "jaguar")
    results = [wording.bag(text, "", "") for text in ["pistons", "pistons", "clutches"]]
    pages = [wording.bag(text, "", "") for text in ["pistons", "clutches", "leopards"]]
    twice, once, never = wording.coverage(results, pages)
    assert twice > once > never == 0


def test_pages_can_be_left_out_with_the_words_that_depend_on_them():
    topics = dict(enumerate(["Cats", "Cats", "Doubt", "Cars", "Doubt", None]))
    (cats,) = readable_clusters(build_hierarchy(PAGES), topics, without=["Doubt"])
    assert (sorted(cats.page_ids), cats.topics) == ([0, 1], ["Cats", "Cats"])
