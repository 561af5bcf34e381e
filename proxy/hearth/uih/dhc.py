"""Divisive hierarchical clustering of terms (Kim and Chan, 2003).

Terms that share pages are joined by weighted edges. A cluster is split by cutting its weak edges;
each large enough piece becomes a child, and is split in turn.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hearth.uih.correlation import Correlation, aemi

BINS = 10
_ROUNDING = 1e-9  # weights closer than this are equal

EdgeWeights = NDArray[np.float64]
# Takes a cluster's weights, and a way to count the children that a threshold would give.
ThresholdRule = Callable[[EdgeWeights, Callable[[float], int]], float | None]


class TermCluster(msgspec.Struct, frozen=True):
    terms: list[str]  # with those of its children
    children: list["TermCluster"] = []

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "TermCluster"]]:
        """Every cluster with its depth, parents first."""
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)

    def depths(self) -> dict[str, int]:
        """A term belongs to its deepest cluster."""
        return {term: depth for depth, cluster in self.walk() for term in cluster.terms}


def max_children(
    weights: EdgeWeights, count_children: Callable[[float], int], first: int = BINS // 2
) -> float | None:
    """The bin boundary, from the `first` up, that gives the most children; the lowest on a tie."""
    boundaries = np.linspace(weights.min(), weights.max(), BINS + 1)[first:BINS]
    counts = [count_children(boundary) for boundary in boundaries]
    return float(boundaries[np.argmax(counts)]) if any(counts) else None


def valley(weights: EdgeWeights, count_children: Callable[[float], int]) -> float | None:
    """The middle of the emptiest bin in the histogram's widest dip; the steepest on a tie."""
    counts, boundaries = np.histogram(weights, BINS)
    rim = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    depth = rim - counts
    runs = groupby(range(BINS), key=lambda i: depth[i] > 0)
    dips = [list(bins) for is_dip, bins in runs if is_dip]
    if not dips:
        return None
    widest = max(dips, key=lambda bins: (len(bins), depth[bins].max()))
    emptiest = min(widest, key=lambda i: counts[i])
    return float(boundaries[emptiest : emptiest + 2].mean())


def cluster_terms(
    pages: Sequence[Collection[str]],
    correlation: Correlation = aemi,
    threshold_rule: ThresholdRule = max_children,
    min_size: int = 4,
) -> TermCluster:
    """The root holds every term. Time and memory follow the number of pairs that share a page."""

    def split(graph: _Graph) -> TermCluster:
        threshold = None
        if len(graph.weights) and np.ptp(graph.weights) > _ROUNDING:
            threshold = threshold_rule(graph.weights, lambda at: len(graph.pieces(at, min_size)))
        pieces = [] if threshold is None else graph.pieces(threshold, min_size)
        return TermCluster(graph.terms, [split(graph.within(piece)) for piece in pieces])

    return split(_correlate(pages, correlation))


class _Graph(NamedTuple):
    terms: list[str]
    ends: NDArray[np.intp]  # two rows of positions in `terms`, a column per edge
    weights: EdgeWeights

    def pieces(self, threshold: float, min_size: int) -> list[NDArray[np.bool_]]:
        """The connected components without the weak edges, unless that is the whole graph."""
        from scipy.sparse.csgraph import connected_components  # large, and a search never needs it

        size = len(self.terms)
        one, other = self.ends[:, self.weights >= threshold - _ROUNDING]
        strong = sparse.csr_array((np.ones(len(one)), (one, other)), shape=(size, size))
        _, labels = connected_components(strong, directed=False)
        sizes = np.bincount(labels)
        return [labels == label for label in np.flatnonzero((sizes >= min_size) & (sizes < size))]

    def within(self, piece: NDArray[np.bool_]) -> "_Graph":
        inside = piece[self.ends].all(axis=0)
        renumbered = np.cumsum(piece) - 1
        terms = [self.terms[i] for i in np.flatnonzero(piece)]
        return _Graph(terms, renumbered[self.ends[:, inside]], self.weights[inside])


def _correlate(pages: Sequence[Collection[str]], correlation: Correlation) -> _Graph:
    terms = sorted({term for page in pages for term in page})
    column = {term: i for i, term in enumerate(terms)}
    cells = [(row, column[term]) for row, page in enumerate(pages) for term in set(page)]
    rows, columns = np.array(cells, np.intp).reshape(-1, 2).T
    holds = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(pages), len(terms)))
    share = holds.sum(axis=0) / max(len(pages), 1)
    pairs = sparse.triu(holds.T @ holds, k=1, format="coo")
    weights = correlation(share[pairs.row], share[pairs.col], pairs.data / max(len(pages), 1))
    return _Graph(terms, np.array([pairs.row, pairs.col], np.intp), weights)
