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
        self._edges = sparse.csr_array(nearest + nearest.T)
        self._conductivity = conductivity

    def smooth(self, scores: Matrix) -> Matrix:
        """Let each column of scores even out along the edges; a row is a result.

        A score is a temperature and a result's degree its heat capacity. Diffusing the scores
        themselves would pile heat up on the best connected results.
        """
        capacity = self._edges.sum(axis=1) + 1e-9
        copies = sparse.kron(sparse.eye_array(scores.shape[1]), self._edges, format="csr")
        heat = HeatGraph(copies).diffuse_exactly((scores.T * capacity).ravel(), self._conductivity)
        smoothed: Matrix = (heat.reshape(scores.T.shape) / capacity).T
        return smoothed
