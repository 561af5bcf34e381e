import subprocess
import sys

from hearth.ranking.phrases import find_phrases
from hearth.ranking.uih import build_hierarchy, readable_clusters
from hearth.ranking.wording import Wording
from hearth.store.pages import Page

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
from hearth.ranking.phrases import find_phrases
print(find_phrases([["snow", "leopard", str(n)] for n in range(9)]), "nltk" in sys.modules)"""
    said = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert said.strip() == "{'snow leopard'} False"


def test_clusters_read_as_words_and_name_their_pages():
    topics = dict(enumerate(3 * ["Cats"] + 2 * ["Cars"] + [None]))
    cats, cars = readable_clusters(build_hierarchy(PAGES), topics)
    assert set(" ".join(cats.words).split()) == set(TEXTS[0].split())
    assert (sorted(cats.page_ids), cats.topics) == ([0, 1, 2], 3 * ["Cats"])
    assert (sorted(cars.words), sorted(cars.page_ids)) == (sorted(TEXTS[3].split()), [3, 4])


def test_terms_of_one_cluster_match_faintly_and_the_query_not_at_all():
    wording = Wording(build_hierarchy(PAGES), "jaguar")
    texts = ["pistons", "clutches", "leopards", "jaguar"]
    bags = [wording.bag(text, "", "") for text in texts]
    same, kin, stranger, query = wording.likeness(bags, [wording.bag("pistons", "jaguar", "")])[
        :, 0
    ]
    assert same > 3 * kin > stranger == query == 0
