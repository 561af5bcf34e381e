import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from hearth.engines import Result
from hearth.ranking.senses import LEAST_LIKENESS, group, label
from readers import JAGUAR


@given(st.integers(2, 12), st.integers(0, 99))
def test_groups_are_those_of_scipys_average_linkage(size, seed):
    points = np.random.default_rng(seed).normal(scale=0.2, size=(size, 4))
    mutual = points @ points.T
    tree = linkage(2 - mutual[np.triu_indices(size, 1)], "average")
    expected = fcluster(tree, 2 - LEAST_LIKENESS, "distance")
    senses, strays = group(mutual)
    for sense, number in zip(senses, expected, strict=True):
        together = (expected == number).tolist()
        assert sum(together) == 1 if sense == strays else together == [s == sense for s in senses]


def test_ranking_loads_no_more_of_scipy_than_its_sparse_arrays():
    program = "import sys, hearth.ranking.ranker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"scipy.special", "scipy.sparse.linalg"}.isdisjoint(loaded)


def test_a_function_word_of_any_language_names_no_sense():
    texts = ["Katze und Beute", "Katze und Wald", "Auto und Motor", "Motor und Reifen"]
    results = [Result("https://a.example/", text) for text in texts]
    assert label("jaguar", results, [0, 0, 1, 1], 2) == ["katze", "motor"]
    assert label("jaguar", results[1:3], [0, 0], 1) == [""]


def test_a_clear_search_has_no_chips(person):
    scoring = person.begins("what does a jaguar cost to keep in a year")
    person.adds(scoring, JAGUAR)
    assert not any(scoring.senses())


def test_a_chip_is_spelt_as_the_results_spell_it():
    texts = ["Große Bänke", "Große Bänke kaufen", "Crédit", "Un crédit"]
    results = [Result("https://a.example/", text) for text in texts]
    assert label("sitz", results, [0, 0, 1, 1], 2) == ["große bänke", "crédit"]
