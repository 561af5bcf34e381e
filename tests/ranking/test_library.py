import numpy as np
import pytest

from hearth.ranking.library import NEAREST, WORTHIEST, Library
from hearth.store.library import Filed
from hearth.text.vectors import quantise

PAGES = 6000
VECTORS = np.random.default_rng(0).normal(0, 384**-0.5, (PAGES + 1, 384)).astype(np.float32)


def filed(ids, topic="A", worth=1.0):
    """A page with a higher id was read an hour later."""
    rows = [(n, topic, worth, n * 3600.0, quantise(VECTORS[n]).tobytes()) for n in ids]
    return Filed(*zip(*rows, strict=True))


@pytest.fixture
def library():
    library = Library(384)
    library.update(filed(range(start, start - 500, -1)) for start in range(PAGES, 0, -500))
    return library


def test_the_candidates_are_bounded_yet_hold_the_newest_the_nearest_and_the_mentions(library):
    found = library.candidates(VECTORS[7], [3, 999_999], None)
    assert len(found.ids) <= WORTHIEST + NEAREST + 1
    assert {3, 7, PAGES} <= set(found.ids)
    assert found.ids[found.mentions_query].tolist() == [3]
    assert np.allclose(found.vectors, VECTORS[found.ids], atol=0.002)


def test_a_page_learned_again_keeps_one_row(library):
    library.update([filed([5], topic="B")])
    assert (library.size, library.topics([5, 6])) == (PAGES, {5: "B", 6: "A"})
    assert library.candidates(None, [6], lambda topic: topic == "B").ids.tolist() == [5]


def test_a_page_of_no_worth_never_counts(library):
    library.update([filed([PAGES], worth=0.0)])
    assert PAGES not in library.candidates(VECTORS[PAGES], [PAGES], None).ids
    assert library.worthiest(2) == [PAGES - 2, PAGES - 1]
