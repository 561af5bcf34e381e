"""Diffuses scores among similar results, so that one with a poor snippet rises with its peers."""

import numpy as np
from scipy import sparse

from hearth.heat import HeatGraph
from hearth.ranking.term_space import Matrix

NEIGHBOURS = 8
CONDUCTIVITY = 1.2


def diffusion_among(likeness: Matrix) -> Matrix:
    """The matrix that evens out the results' scores, each among its nearest few.

    A score is a temperature and a result's degree is its heat capacity. Diffusing the scores
    themselves would pile heat up on the best connected results.
    """
    strength = np.maximum(likeness, 0) ** 2
    np.fill_diagonal(strength, 0)
    weakest = np.sort(strength, axis=1)[:, -NEIGHBOURS:][:, :1]
    nearest = strength * (strength >= weakest)
    edges = nearest + nearest.T
    capacity = edges.sum(axis=1) + 1e-9
    heat = HeatGraph(sparse.csr_array(edges)).diffuse_exactly(np.diag(capacity), CONDUCTIVITY)
    diffusion: Matrix = heat / capacity[:, None]
    return diffusion
