"""Heat diffusion on a weighted graph (Ma, King and Lyu, 2012).

With T the step that hands each node's heat to its neighbours, the heat after one unit of time is
exp(α(T - I))·f = Σ Poisson(k; α)·Tᵏ·f: that of a walk of random, and usually short, length.
So on a large graph only the frontier around the sources needs to be touched.
"""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Vector = NDArray[np.float64]
Indices = NDArray[np.intp]
Node = TypeVar("Node", bound=Hashable)

MAX_ALPHA = 100.0
SMALL_GRAPH = 50_000  # edges; up to here, whole steps cost less than tracking a frontier
LEAST_FLOW = 2e-5  # the frontier ends where an edge would carry less of the sources' heat
LONG_WALKS = 1e-9  # the share of walks that are longer than the last term of the series


class HeatGraph:
    """`edges[i, j]` is the weight of i → j; a symmetric matrix is an undirected graph.

    Self-loops are ignored, and a node with no way out keeps its heat.
    """

    def __init__(self, edges: "sparse.csr_array[Any] | sparse.coo_array[Any]") -> None:
        rows = edges.tocsr()
        self.size = rows.shape[0]
        if rows.shape[1] != self.size or not np.all(np.isfinite(rows.data) & (rows.data >= 0)):
            raise ValueError("Edges must be a square matrix of finite weights, none negative.")
        self._degrees = np.diff(rows.indptr)
        senders = np.repeat(np.arange(self.size), self._degrees)
        weights = np.where(senders == rows.indices, 0.0, rows.data)
        outflow = np.bincount(senders, weights, self.size)
        self._keeps = outflow == 0
        shares = weights / np.where(self._keeps, 1.0, outflow)[senders]
        self._flow = sparse.csc_array((shares, rows.indices, rows.indptr), shape=rows.shape)

    def diffuse(
        self, sources: Mapping[int, float], alpha: float = 1.0, gamma: float = 1.0
    ) -> Vector:
        """Every node's heat, starting from `sources`, whose heat may be negative.

        `alpha` is the conductivity. With `gamma` below 1, that share of the flow follows edges
        and the rest jumps to a random node. On a large graph, faint flows are left out.
        """
        if gamma == 1 and self._flow.nnz > SMALL_GRAPH:
            nodes = np.fromiter(sources, np.intp)
            return self._diffuse_frontier(nodes, np.fromiter(sources.values(), float), alpha)
        heat = np.zeros(self.size)
        heat[list(sources)] = list(sources.values())
        return self.diffuse_exactly(heat, alpha, gamma)

    def diffuse_exactly(self, heat: Vector, alpha: float = 1.0, gamma: float = 1.0) -> Vector:
        """Like `diffuse`, from every node's starting heat, and with nothing left out.

        Each column of a matrix diffuses on its own.
        """
        if not 0 <= gamma <= 1:
            raise ValueError("Gamma must be between 0 and 1.")
        jump = (1 - gamma) * heat.sum(axis=0) / max(self.size, 1)
        total = np.zeros(heat.shape)
        for chance in _walk_lengths(alpha):
            total += chance * heat
            heat = gamma * (self._flow @ heat + (self._keeps * heat.T).T) + jump
        return total

    def _diffuse_frontier(self, nodes: Indices, heat: Vector, alpha: float) -> Vector:
        total, slots = np.zeros(self.size), np.empty(self.size, np.intp)
        least_flow, walking = LEAST_FLOW * np.abs(heat).sum(), 1.0
        for chance in _walk_lengths(alpha):
            keeps = self._keeps[nodes]
            total[nodes] += heat * np.where(keeps, walking, chance)
            walking -= chance
            moves = ~keeps & (walking * np.abs(heat) > least_flow * self._degrees[nodes])
            if not moves.any():
                break
            nodes, heat = _merge(*self._send(nodes[moves], heat[moves]), slots)
        return total

    def _send(self, nodes: Indices, heat: Vector) -> tuple[Indices, Vector]:
        """The far end of every edge out of `nodes`, and the heat that the edge carries."""
        degrees = self._degrees[nodes]
        ends = np.cumsum(degrees)
        edges = np.arange(ends[-1]) + np.repeat(self._flow.indptr[nodes + 1] - ends, degrees)
        receivers = self._flow.indices[edges].astype(np.intp)
        return receivers, self._flow.data[edges] * np.repeat(heat, degrees)


def diffuse_bipartite(
    edges: Iterable[tuple[Node, Hashable, float]], sources: Mapping[Node, float]
) -> dict[Node, float]:
    """Diffuse on undirected (left, right, weight) edges, such as those from queries to pages.

    Returns the left nodes that were reached, hottest first. Unknown sources are ignored.
    """
    left: dict[Node, int] = {}
    right: dict[Hashable, int] = {}
    rows, columns, weights = [], [], []
    for one, other, weight in edges:
        rows.append(left.setdefault(one, len(left)))
        columns.append(right.setdefault(other, len(right)))
        weights.append(weight)
    if not (known := {left[node]: heat for node, heat in sources.items() if node in left}):
        return {}
    across = sparse.csr_array((np.array(weights, float), (rows, columns)))
    graph = HeatGraph(sparse.block_array([[None, across], [across.T, None]], format="csr"))
    heat = graph.diffuse(known)[: len(left)].tolist()
    reached = [(node, amount) for node, amount in zip(left, heat, strict=True) if amount]
    return dict(sorted(reached, key=lambda pair: -pair[1]))


def _walk_lengths(alpha: float) -> list[float]:
    """The chance that a walk takes 0, 1, 2, … steps."""
    if not 0 <= alpha <= MAX_ALPHA:
        raise ValueError(f"Alpha must be between 0 and {MAX_ALPHA:g}.")
    chances = [math.exp(-alpha)]
    while 1 - sum(chances) > LONG_WALKS:
        chances.append(chances[-1] * alpha / len(chances))
    return chances


def _merge(nodes: Indices, heat: Vector, slots: Indices) -> tuple[Indices, Vector]:
    """Add up the heat of repeated nodes without sorting; `slots` is scratch space, one per node."""
    positions = np.arange(len(nodes))
    slots[nodes] = positions
    chosen = slots[nodes]
    distinct = chosen == positions
    return nodes[distinct], np.bincount(chosen, heat, len(nodes))[distinct].astype(np.float64)
