"""Signal: heat passes between similar results, so one with a poor snippet rises with its kind."""

import numpy as np
from scipy import sparse

from hearth.heat import HeatGraph
from hearth.ranking.wording import Matrix

NEIGHBOURS = 8


class Affinity:
    def __init__(self, likeness: Matrix, conductivity: float) -> None:
        """`likeness` is between results. Each is joined to its nearest few."""
        strength = np.maximum(likeness, 0) ** 2
        np.fill_diagonal(strength, 0)
        weakest = np.sort(strength, axis=1)[:, -NEIGHBOURS:][:, :1]
        nearest = strength * (strength >= weakest)
        edges = nearest + nearest.T
        self._graph = HeatGraph(sparse.csr_array(edges))
        self._capacity: Matrix = edges.sum(axis=1, keepdims=True) + 1e-9
        self._conductivity = conductivity

    def smooth(self, scores: Matrix) -> Matrix:
        """Let each column of scores even out along the edges; a row is a result.

        A score is a temperature and a result's degree its heat capacity. Diffusing the scores
        themselves would pile heat up on the best connected results.
        """
        heat = self._graph.diffuse_exactly(scores * self._capacity, self._conductivity)
        return heat / self._capacity
