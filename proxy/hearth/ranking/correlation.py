"""How strongly two terms go together (Kim and Chan, 2003).

Each function takes P(a), P(b) and P(a, b): the shares of pages with one, the other, and both.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Shares = NDArray[np.float64]
Correlation = Callable[[Shares, Shares, Shares], Shares]


def aemi(a: Shares, b: Shares, both: Shares) -> Shares:
    """Augmented expected mutual information: meeting counts for a pair, and parting against it."""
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
