"""Comparing results and pages by their sentence vectors."""

import numpy as np
from numpy.typing import NDArray

from hearth.text.vectors import Vectors

_FAMILIAR_PAGES = 5
_PROMISING_PAGES = 2
_NEAR_COPY = 0.7  # a page any more alike than this counts for no more


def common_ground(query: Vectors, results: Vectors) -> Vectors:
    """An orthonormal basis, in columns, of the query and of what its results have in common."""
    basis, _ = np.linalg.qr(np.column_stack([query, results.mean(axis=0)]))
    return basis.astype(np.float32)


def cosines_apart_from(basis: Vectors, one: Vectors, other: Vectors) -> NDArray[np.float64]:
    """Cosines with the basis projected out. All results say "jaguar"; the rest says which."""
    return (_rest(one, basis) @ _rest(other, basis).T).astype(np.float64)


def promise(query: Vectors, results: Vectors, pages: Vectors, leads: Vectors) -> Vectors:
    """A quick guess at how far each result will rise. `leads` are added to the pages' cosines."""
    cosines = _rest(results, common_ground(query, results)) @ pages.T
    return mean_of_largest(cosines + leads, _PROMISING_PAGES)


def familiarity(cosines: Vectors) -> Vectors:
    """How much the user has read like each result, from its row of cosines with their pages."""
    return mean_of_largest(np.minimum(cosines, _NEAR_COPY), _FAMILIAR_PAGES)


def mean_of_largest(cosines: Vectors, count: int) -> Vectors:
    """Per row. Where a small history has fewer, the missing ones are 0."""
    if cosines.shape[1] > count:
        cosines = np.partition(cosines, -count, axis=1)[:, -count:]
    mean: Vectors = cosines.sum(axis=1) / count
    return mean


def _rest(vectors: Vectors, basis: Vectors) -> Vectors:
    rest = vectors - vectors @ basis @ basis.T
    # Where next to nothing is left, it is rounding, and must not be blown up to unit length.
    unit: Vectors = rest / np.maximum(np.linalg.norm(rest, axis=1, keepdims=True), 0.1)
    return unit
