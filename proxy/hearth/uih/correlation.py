"""How strongly two terms go together (Kim and Chan, 2003), and which pairs are phrases."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

Shares = NDArray[np.float64]
Correlation = Callable[[Shares, Shares, Shares], Shares]


def aemi(a: Shares, b: Shares, both: Shares) -> Shares:
    """Augmented expected mutual information: co-occurrence adds, and lone occurrence subtracts."""
    return _gain(both, a * b) - _gain(a - both, a * (1 - b)) - _gain(b - both, (1 - a) * b)


def aemi_specific(a: Shares, b: Shares, both: Shares) -> Shares:
    """AEMI-SP, which marks down terms that are everywhere."""
    return aemi(a, b, both) * specificity(np.maximum(a, b)) / 2


def specificity(share: Shares) -> Shares:
    falling: Shares = 1 / (1 + np.exp(0.6 * (10.5 * share - 5)))
    return falling


def jaccard(a: Shares, b: Shares, both: Shares) -> Shares:
    return both / (a + b - both)


def least_conditional(a: Shares, b: Shares, both: Shares) -> Shares:
    """MIN: the smaller of P(a | b) and P(b | a)."""
    return both / np.maximum(a, b)


def greatest_conditional(a: Shares, b: Shares, both: Shares) -> Shares:
    """MAX: the larger of P(a | b) and P(b | a)."""
    return both / np.minimum(a, b)


def _gain(seen: Shares, expected: Shares) -> Shares:
    happens = seen > 0
    return seen * np.log2(np.where(happens, seen, 1) / np.where(happens, expected, 1))


FEWEST_PAGES = 3
LEAST_LIKELIHOOD_RATIO = 10.83  # the chi-squared critical value for p = 0.001


def find_phrases(pages: Sequence[Sequence[str]]) -> set[str]:
    """The bigrams that occur more often than by chance. Each page is its terms in order.

    nltk is slow to import and would stay in memory, so the test runs in a child process.
    """
    singles = Counter(chain.from_iterable(pages))
    pairs = Counter(chain.from_iterable(set(pairwise(page)) for page in pages))
    common = [(a, b) for (a, b), count in pairs.items() if count >= FEWEST_PAGES and a != b]
    if not common:
        return set()
    total = singles.total()
    tables = [(pairs[a, b], (singles[a], singles[b]), total) for a, b in common]
    ratios = subprocess.check_output(
        [sys.executable, "-P", __file__], input=json.dumps(tables).encode()
    )
    return {
        f"{a} {b}"
        for (a, b), ratio in zip(common, json.loads(ratios), strict=True)
        if ratio >= LEAST_LIKELIHOOD_RATIO and pairs[a, b] * total > singles[a] * singles[b]
    }


if __name__ == "__main__":
    from nltk.metrics import BigramAssocMeasures

    print(json.dumps([BigramAssocMeasures.likelihood_ratio(*t) for t in json.load(sys.stdin)]))
