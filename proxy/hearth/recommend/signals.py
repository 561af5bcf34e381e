"""Collaborative filtering signals, each of which scores every item for a taste.

A taste is one weight per item. A signal takes a few passes over the sparse user-by-item matrix.
No item-by-item matrix is ever stored, so memory grows only with the number of pairs.
"""

import numpy as np
from scipy import sparse

from hearth.heat import HeatGraph
from hearth.heat.kernel import Indices, Vector
from hearth.recommend.matrix import Matrix, best, times

NEIGHBOUR_FOCUS = 4  # a user's vote is weighted by their similarity, raised to this power
FAINT = 0.05  # below this share of a signal's maximum, its logarithmic feature turns linear
RARE = 0.001  # the same for popularity


class Signals:
    """`chosen[user, item]` is 1 where the user chose the item."""

    def __init__(self, chosen: Matrix) -> None:
        self._chosen, self._choosers = chosen, chosen.T.tocsr()
        self.popularity: Vector = np.maximum(np.diff(self._choosers.indptr), 1.0)
        self._item_norms = np.sqrt(self.popularity)
        self._user_norms = np.sqrt(np.maximum(np.diff(chosen.indptr), 1.0))
        self._rarity = self.popularity**-0.25  # sharing a rare item says more about a taste
        self._typical_diagonal = float((self.popularity**1.5).sum()) / max(chosen.nnz, 1)
        blocks: list[list[Matrix | None]] = [[None, self._choosers], [chosen, None]]
        self._graph = HeatGraph(sparse.block_array(blocks, format="csr"))

    def similarity(self, taste: Vector) -> Vector:
        """Item-to-item filtering: the sum of an item's cosines with the items of the taste."""
        return self._together(taste / self._item_norms) / self._item_norms

    def heat(self, taste: Vector) -> Vector:
        """Diffusion from the taste, through the users who share it, to their other items."""
        sources = {
            item: taste[item] / self._rarity[item] for item in np.flatnonzero(taste).tolist()
        }
        return self._graph.diffuse(sources)[: len(taste)] * self._rarity

    def neighbours(self, taste: Vector) -> Vector:
        """User-to-user filtering: a vote in which the most similar users dominate."""
        likeness = times(self._chosen, taste * self._rarity) / self._user_norms
        return times(self._choosers, np.maximum(likeness, 0) ** NEIGHBOUR_FOCUS)

    def sharp_regression(self, taste: Vector) -> Vector:
        """Lightly regularised, for data in which particular items go together."""
        return self._regression(taste, ridge=0.5, steps=8) * self.popularity**0.5

    def smooth_regression(self, taste: Vector) -> Vector:
        """Heavily regularised, for data in which broad tastes decide."""
        return self._regression(taste, ridge=4, steps=4) * self.popularity**0.1

    def shortlist(self, taste: Vector, count: int) -> tuple[Indices, Vector]:
        """Promising items outside the taste, and a row of features for each."""
        views = (
            self.heat,
            self.similarity,
            self.neighbours,
            self.sharp_regression,
            self.smooth_regression,
        )
        taste = taste / np.abs(taste).max()
        signals = np.array([view(taste) for view in views]) * (taste == 0)
        heat, similarity = signals[:2]
        supported = (similarity > 0) | ((similarity == 0) & (heat > 0))
        signals /= np.maximum(np.abs(signals).max(axis=1, keepdims=True), 1e-12)
        items = best(np.exp(signals.sum(axis=0)) * supported, count)
        linear = np.vstack([signals[:, items], self.popularity[items] / self.popularity.max()])
        logarithmic = np.arcsinh(linear / np.array([[FAINT]] * len(views) + [[RARE]]))
        return items, np.vstack([logarithmic, linear]).T

    def _regression(self, taste: Vector, ridge: float, steps: int) -> Vector:
        """Ridge regression of each item on the others, which counts overlapping evidence once.

        This is the idea of EASE (Steck, 2019), but solved for one taste by conjugate gradients
        rather than for all by inversion. The ridge is relative, to suit any amount of data.
        """
        from scipy.sparse.linalg import LinearOperator, cg  # slow to import; not used in a search

        def gram(weights: Vector) -> Vector:
            together = self._rarity * self._together(self._rarity * weights)
            return together + ridge * self._typical_diagonal * weights

        system = LinearOperator((len(taste), len(taste)), matvec=gram, dtype=np.float64)
        solution, _ = cg(system, taste * self._rarity, maxiter=steps)
        return -np.asarray(solution, np.float64)

    def _together(self, weights: Vector) -> Vector:
        return times(self._choosers, times(self._chosen, weights))
