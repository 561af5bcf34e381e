"""Signal: results that use the terms of the user's pages.

One bag of terms for a whole history ranks worse than the engine does. So results are compared with
single pages, and the UIH says how much each shared term counts.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hearth.ranking.uih import Hierarchy, with_pairs
from hearth.text.terms import terms

MAX_CHARACTERS = 600
KINSHIP = 0.35  # two terms of one UIH cluster match faintly, as “prey” does “habitat”
ADDRESS_NOISE = frozenset(terms("www com org net htm html php asp aspx index page example"))

Matrix = NDArray[np.float64]


class Bag(NamedTuple):
    """The distinct terms of one text, by their numbers in a `Wording`."""

    numbers: NDArray[np.intp]
    weights: Matrix  # of unit length
    phrases: frozenset[str]  # a word of the query with its neighbour, such as "jaguar car"


class Wording:
    """The terms met in one search."""

    def __init__(self, hierarchy: Hierarchy, query: str) -> None:
        self._hierarchy = hierarchy
        self._of_query = set(with_pairs(terms(query)))  # they are everywhere, so they tell nothing
        self._numbers: dict[str, int] = {}

    def bag(self, title: str, text: str, url: str) -> Bag:
        parts = terms(title[:MAX_CHARACTERS]), terms(text[:MAX_CHARACTERS])
        counts = Counter([*with_pairs(parts[0]), *with_pairs(parts[1]), *_address_terms(url)])
        weighted = self._weighted(counts)
        numbers = [self._numbers.setdefault(term, len(self._numbers)) for term in weighted]
        weights = np.array(list(weighted.values()))
        phrases = frozenset(
            f"{one} {other}"
            for part in parts
            for one, other in pairwise(part)
            if (one in self._of_query) != (other in self._of_query)
        )
        return Bag(np.array(numbers, np.intp), weights / (math.hypot(*weights) or 1), phrases)

    def likeness(self, results: Sequence[Bag], pages: Sequence[Bag]) -> Matrix:
        """Cosines, with a row per result."""
        return (self._matrix(results) @ self._matrix(pages).T).toarray()

    def mutual_likeness(self, results: Sequence[Bag]) -> Matrix:
        """Cosines between results, by the terms that some but not all use. No profile enters."""
        used = self._matrix(results)
        users = np.bincount(used.indices)[used.indices]
        is_term = np.isin(used.indices, self._cluster_numbers(), invert=True)
        used.data = np.log(len(results) / users) * (users > 1) * is_term
        products = (used @ used.T).toarray()
        lengths = np.sqrt(products.diagonal()) + 1e-9
        cosines: Matrix = products / np.outer(lengths, lengths)
        return cosines

    def shared(self, one: Bag, others: Sequence[Bag], among: Collection[str]) -> list[str]:
        """The terms, `among` those given, that one bag shares with the others; weightiest first."""
        total = np.zeros(len(self._numbers))
        for other in others:
            total[other.numbers] += other.weights
        products = dict(zip(one.numbers.tolist(), one.weights * total[one.numbers], strict=True))
        weight = {term: products.get(self._numbers.get(term, -1), 0) for term in among}
        return sorted(filter(weight.get, weight), key=lambda term: -weight[term])

    def recurring(self, results: Sequence[Bag]) -> list[str]:
        """Single terms that several results use, weightiest first."""
        used = self._matrix(results)
        names, total = list(self._numbers), np.bincount(used.indices, used.data)
        several = np.flatnonzero(np.bincount(used.indices) > 1)
        ordered = several[np.argsort(-total[several], kind="stable")]
        return [names[number] for number in ordered if " " not in names[number]]

    def _cluster_numbers(self) -> list[int]:
        clusters = set(self._hierarchy.cluster_of.values())
        return [self._numbers[cluster] for cluster in clusters if cluster in self._numbers]

    def _weighted(self, counts: Counter[str]) -> dict[str, float]:
        """Each term by its rarity, and each cluster that the terms touch as one term more."""
        weighted: dict[str, float] = {}
        for term, count in counts.items():
            if term not in self._of_query:
                weighted[term] = weight = math.sqrt(count) * self._hierarchy.rarity(term)
                if cluster := self._hierarchy.cluster_of.get(term):
                    weighted[cluster] = math.hypot(weighted.get(cluster, 0), KINSHIP * weight)
        return weighted

    def _matrix(self, bags: Sequence[Bag]) -> "sparse.csr_array[np.float64]":
        starts = np.cumsum([0, *(len(bag.numbers) for bag in bags)])
        numbers = np.concatenate([np.zeros(0, np.intp), *(bag.numbers for bag in bags)])
        weights = np.concatenate([np.zeros(0), *(bag.weights for bag in bags)])
        return sparse.csr_array((weights, numbers, starts), shape=(len(bags), len(self._numbers)))


def same_phrase(results: Sequence[Bag], pages: Sequence[Bag]) -> Matrix:
    """1 where a result and a page put the same word beside the query's, and 0 elsewhere."""
    return np.array([[bool(r.phrases & page.phrases) for page in pages] for r in results], float)


def _address_terms(url: str) -> list[str]:
    found = terms(unquote(url.partition("//")[2][:200]))
    return [t for t in found if len(t) > 2 and t.isalpha() and t not in ADDRESS_NOISE]
