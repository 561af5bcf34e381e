"""Rating prediction: a biased baseline, corrected by similar users and by similar items."""

from collections.abc import Iterable, Mapping
from typing import Generic, Self

import numpy as np

from hearth.errors import HearthError
from hearth.heat.kernel import Vector
from hearth.recommend.matrix import Item, Matrix, NameIndex, User, best, row_of, tabulate

NEUTRAL = 3.0  # predicted when nothing at all has been rated
BIAS_SWEEPS = 10
USER_SHRINKAGE, ITEM_SHRINKAGE = 3.0, 5.0  # pseudo-counts that shrink each bias towards 0
NEIGHBOURS = 40
OVERLAP_SHRINKAGE = 50.0  # a similarity counts by half when it rests on this many shared ratings
NEIGHBOUR_SHRINKAGE = 0.2  # a pseudo-count that shrinks the correction towards 0
ITEM_SHARE = 0.5  # of the correction; similar users give the rest


class RatingModel(Generic[User, Item]):
    """Neighbourhood models on the residuals of a biased baseline (Koren, 2010)."""

    def __init__(self) -> None:
        self.fit([])

    def fit(
        self, triples: Iterable[tuple[User, Item, float]], trust: Mapping[User, float] | None = None
    ) -> Self:
        """Learn from (user, item, rating); a later rating replaces an earlier one.

        `trust` weights a user's ratings, and is 1 for those that it leaves out.
        """
        cells = {(user, item): rating for user, item, rating in triples}
        self._users = NameIndex(user for user, _ in cells)
        self._items = NameIndex(item for _, item in cells)
        self._trust = self._users.vector(trust or {}, default=1.0)
        ratings = tabulate(cells, self._users, self._items)
        if not np.isfinite(ratings.data).all():
            raise HearthError("Every rating must be a finite number.")
        given = ratings.data if cells else np.array([NEUTRAL])
        self._mean, self._lowest, self._highest = given.mean(), given.min(), given.max()
        self._by_user = self._fit_baseline(ratings)
        self._by_item = self._by_user.T.tocsr()
        return self

    def predict(self, user: User, item: Item) -> float:
        """The expected rating. An unknown user or item is taken to be average."""
        row, column = self._users.numbers.get(user), self._items.numbers.get(item)
        rating = self._mean
        if row is not None:
            rating += self._user_bias[row]
        if column is not None:
            rating += self._item_bias[column]
        if row is not None and column is not None:
            rating += (1 - ITEM_SHARE) * _correction(*self._similar_raters(row, column))
            rating += ITEM_SHARE * _correction(*self._similar_items(row, column))
        return float(np.clip(rating, self._lowest, self._highest))

    def popularity(self, item: Item) -> int:
        """How many users rated the item."""
        column = self._items.numbers.get(item)
        return 0 if column is None else len(row_of(self._by_item, column)[0])

    def disagreement(self, user: User, item: Item) -> float:
        """The variance of the ratings that the user's neighbours gave the item."""
        row, column = self._users.numbers.get(user), self._items.numbers.get(item)
        if row is None or column is None:
            return 0.0
        similarity, residuals = self._similar_raters(row, column)
        ratings = residuals + self._user_bias[row_of(self._by_item, column)[0]]
        neighbours = best(similarity, NEIGHBOURS)
        return float(ratings[neighbours].var()) if len(neighbours) else 0.0

    def _fit_baseline(self, ratings: Matrix) -> Matrix:
        """Set the biases by alternating least squares, and return the residuals."""
        users, items = ratings.tocoo().coords
        offsets, weight = ratings.data - self._mean, self._trust[users]
        user_weight = USER_SHRINKAGE + np.bincount(users, minlength=len(self._users))
        item_weight = ITEM_SHRINKAGE + np.bincount(items, weight, len(self._items))
        self._user_bias = np.zeros(len(self._users))
        for _ in range(BIAS_SWEEPS):
            left = weight * (offsets - self._user_bias[users])
            self._item_bias = np.bincount(items, left, len(self._items)) / item_weight
            left = offsets - self._item_bias[items]
            self._user_bias = np.bincount(users, left, len(self._users)) / user_weight
        residuals = ratings.copy()
        residuals.data = offsets - self._user_bias[users] - self._item_bias[items]
        return residuals

    def _similar_raters(self, user: int, item: int) -> tuple[Vector, Vector]:
        raters, residuals = row_of(self._by_item, item)
        similarity = _similarities(self._by_user, self._by_item, user) * self._trust
        return similarity[raters], residuals

    def _similar_items(self, user: int, item: int) -> tuple[Vector, Vector]:
        rated, residuals = row_of(self._by_user, user)
        return _similarities(self._by_item, self._by_user, item)[rated], residuals


def _similarities(rows: Matrix, columns: Matrix, row: int) -> Vector:
    """One row's cosine with each other row over the columns they share, shrunk if those are few."""
    shared, own = row_of(rows, row)
    overlap, size = columns[shared], rows.shape[0]
    others, theirs, ours = overlap.indices, overlap.data, np.repeat(own, np.diff(overlap.indptr))
    norms = np.sqrt(np.bincount(others, ours**2, size) * np.bincount(others, theirs**2, size))
    cosines: Vector = np.bincount(others, ours * theirs, size) / np.maximum(norms, 1e-12)
    cosines[row] = 0
    counts = np.bincount(others, minlength=size)
    cosines *= counts / (counts + OVERLAP_SHRINKAGE)
    return cosines


def _correction(similarity: Vector, residuals: Vector) -> float:
    nearest = best(similarity, NEIGHBOURS)
    weights = similarity[nearest]
    return float(weights @ residuals[nearest] / (weights.sum() + NEIGHBOUR_SHRINKAGE))
