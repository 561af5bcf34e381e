"""Comparing results and pages by their terms.

One bag of terms for a whole history ranks worse than the engine does. So results are compared with
single pages, and the UIH says how much each shared term counts.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hearth.text.terms import terms
from hearth.uih.hierarchy import Hierarchy, with_pairs

MAX_CHARACTERS = 600
ADDRESS_NOISE = frozenset(terms("www com org net htm html php asp aspx index page"))

Matrix = NDArray[np.float64]


class Bag(NamedTuple):
    """The distinct terms of one text, by their numbers in a `TermSpace`."""

    numbers: NDArray[np.intp]
    weights: Matrix  # of unit length
    phrases: frozenset[str]  # a word of the query with its neighbour, such as "jaguar car"


class TermSpace:
    """The terms met in one search."""

    def __init__(self, hierarchy: Hierarchy, query: str) -> None:
        self._hierarchy = hierarchy
        self._of_query = set(with_pairs(terms(query)))  # they are everywhere, so they tell nothing
        self._numbers: dict[str, int] = {}
        expansion = hierarchy.cluster_mates(self._of_query)
        self._numbers.update((term, number) for number, term in enumerate(expansion))
        self._expansion_size = len(expansion)

    def bag(self, title: str, text: str, url: str) -> Bag:
        parts = terms(title[:MAX_CHARACTERS]), terms(text[:MAX_CHARACTERS])
        counts = Counter([*with_pairs(parts[0]), *with_pairs(parts[1]), *_address_terms(url)])
        found = [term for term in counts if term not in self._of_query]
        numbers = [self._numbers.setdefault(term, len(self._numbers)) for term in found]
        weights = np.sqrt([counts[term] for term in found]) * self._hierarchy.rarities(found)
        weights /= math.sqrt(weights @ weights) or 1
        phrases = frozenset(
            f"{one} {other}"
            for part in parts
            for one, other in pairwise(part)
            if (one in self._of_query) != (other in self._of_query)
        )
        return Bag(np.array(numbers, np.intp), weights, phrases)

    def likeness(self, results: Sequence[Bag], pages: Sequence[Bag]) -> Matrix:
        """Cosines, with a row per result."""
        return (self._matrix(results) @ self._matrix(pages).T).toarray()

    def coverage(self, results: Sequence[Bag], pages: Sequence[Bag]) -> Matrix:
        """How much of each page's vocabulary the results use, and how many of them do."""
        users = np.log1p(np.bincount(self._matrix(results).indices, minlength=len(self._numbers)))
        return np.array([page.weights**2 @ users[page.numbers] for page in pages])

    def mutual_likeness(self, results: Sequence[Bag]) -> Matrix:
        """Cosines between results, by the terms that some but not all use. No profile enters."""
        used = self._matrix(results)
        users = np.bincount(used.indices)[used.indices]
        used.data = np.log(len(results) / users) * (users > 1)
        products = (used @ used.T).toarray()
        lengths = np.sqrt(products.diagonal()) + 1e-9
        cosines: Matrix = products / np.outer(lengths, lengths)
        return cosines

    def in_querys_cluster(self, bag: Bag) -> float:
        """How much of a text is from the UIH clusters that the query's terms are in."""
        return math.hypot(*bag.weights[bag.numbers < self._expansion_size])

    def recurring(self, results: Sequence[Bag]) -> list[str]:
        """Single terms that several results use, weightiest first."""
        used = self._matrix(results)
        names, total = list(self._numbers), np.bincount(used.indices, used.data)
        several = np.flatnonzero(np.bincount(used.indices) > 1)
        ordered = several[np.argsort(-total[several], kind="stable")]
        return [names[number] for number in ordered if " " not in names[number]]

    def _matrix(self, bags: Sequence[Bag]) -> "sparse.csr_array[np.float64]":
        starts = np.cumsum([0, *(len(bag.numbers) for bag in bags)])
        numbers = np.concatenate([np.zeros(0, np.intp), *(bag.numbers for bag in bags)])
        weights = np.concatenate([np.zeros(0), *(bag.weights for bag in bags)])
        return sparse.csr_array((weights, numbers, starts), shape=(len(bags), len(self._numbers)))


def same_phrase(results: Sequence[Bag], pages: Sequence[Bag]) -> Matrix:
    """1 where a result and a page put the same word beside the query's, and 0 elsewhere."""
    return np.array([[bool(r.phrases & page.phrases) for page in pages] for r in results], float)


def _address_terms(url: str) -> list[str]:
    host, _, path = url.partition("//")[2][:200].partition("/")
    found = terms(unquote(f"{host.rpartition('.')[0]} {path}"))
    return [t for t in found if len(t) > 2 and t.isalpha() and t not in ADDRESS_NOISE]
