"""Signal: results that use the terms of the user's pages.

One bag of terms for a whole history ranks worse than the engine does. So results are compared with
single pages, and the UIH says how much each shared term counts.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hearth.ranking.uih import Hierarchy, with_pairs
from hearth.text.terms import terms

MAX_CHARACTERS = 600
SPECIFIC = 1.25  # a term in one of the UIH's clusters, against one that is not
_ADDRESS_NOISE = frozenset(terms("www com org net htm html php asp aspx index page example"))

Matrix = NDArray[np.float64]


class Bag(NamedTuple):
    """The distinct terms of one text, by their numbers in a `Wording`."""

    numbers: NDArray[np.intp]
    weights: Matrix  # of unit length


class Wording:
    """The terms met in one search."""

    def __init__(self, hierarchy: Hierarchy, query: str) -> None:
        self._hierarchy = hierarchy
        self._of_query = set(with_pairs(terms(query)))  # they are everywhere, so they tell nothing
        self._numbers: dict[str, int] = {}

    def bag(self, title: str, text: str, url: str) -> Bag:
        found = Counter(with_pairs(terms(title[:MAX_CHARACTERS])))
        found.update(with_pairs(terms(text[:MAX_CHARACTERS])))
        found.update(_address_terms(url))
        counts = {term: count for term, count in found.items() if term not in self._of_query}
        numbers = [self._numbers.setdefault(term, len(self._numbers)) for term in counts]
        weights = np.array([math.sqrt(count) * self.weight(term) for term, count in counts.items()])
        return Bag(np.array(numbers, np.intp), weights / (np.linalg.norm(weights) or 1))

    def weight(self, term: str) -> float:
        return self._hierarchy.rarity(term) * (SPECIFIC if self._hierarchy.depth.get(term) else 1)

    def likeness(self, results: Sequence[Bag], pages: Sequence[Bag]) -> Matrix:
        """Cosines, with a row per result."""
        return (self._matrix(results) @ self._matrix(pages).T).toarray()

    def mutual_likeness(self, results: Sequence[Bag]) -> Matrix:
        """Cosines between results, by the terms that some but not all use. No profile enters."""
        used = self._matrix(results)
        users = np.bincount(used.indices)[used.indices]
        used.data = np.log(len(results) / users) * (users > 1)
        products = (used @ used.T).toarray()
        lengths = np.sqrt(products.diagonal()) + 1e-9
        cosines: Matrix = products / np.outer(lengths, lengths)
        return cosines

    def shared(self, one: Bag, others: Sequence[Bag], terms: Collection[str]) -> list[str]:
        """Those of `terms` that are in one bag and in any of the others, weightiest first."""
        total = np.bincount(
            np.concatenate([other.numbers for other in others]),
            np.concatenate([other.weights for other in others]),
            len(self._numbers),
        )
        products = dict(zip(one.numbers.tolist(), one.weights * total[one.numbers], strict=True))
        weight = {term: products.get(self._numbers.get(term, -1), 0) for term in terms}
        return sorted(filter(weight.get, weight), key=lambda term: -weight[term])

    def recurring(self, results: Sequence[Bag]) -> list[str]:
        """Single terms that several results use, weightiest first."""
        used = self._matrix(results)
        names, total = list(self._numbers), used.sum(axis=0)
        several = np.flatnonzero(np.bincount(used.indices) > 1)
        ordered = several[np.argsort(-total[several], kind="stable")]
        return [names[number] for number in ordered if " " not in names[number]]

    def _matrix(self, bags: Sequence[Bag]) -> "sparse.csr_array[np.float64]":
        starts = np.cumsum([0, *(len(bag.numbers) for bag in bags)])
        numbers = np.concatenate([np.zeros(0, np.intp), *(bag.numbers for bag in bags)])
        weights = np.concatenate([np.zeros(0), *(bag.weights for bag in bags)])
        return sparse.csr_array((weights, numbers, starts), shape=(len(bags), len(self._numbers)))


def _address_terms(url: str) -> list[str]:
    found = terms(unquote(url.partition("//")[2][:200]))
    return [t for t in found if len(t) > 2 and t.isalpha() and t not in _ADDRESS_NOISE]
