"""Social recommendation: heat finds the people close to a user, and their opinions rank items.

Heat flows along trust, and through the items that two people both like. Closeness is never
negative, so disagreeing with someone does not make their dislikes count as recommendations.
"""

from collections.abc import Iterable
from typing import Generic

import numpy as np
from scipy import sparse

from hearth.heat import HeatGraph
from hearth.recommend.matrix import Item, Matrix, NameIndex, User, best, row_of, tabulate, times

CONDUCTIVITY = 1.0


class SocialRecommender(Generic[User, Item]):
    """Built from (truster, trusted, weight) and (user, item, opinion), negative for a dislike."""

    def __init__(
        self,
        trust: Iterable[tuple[User, User, float]],
        opinions: Iterable[tuple[User, Item, float]],
    ) -> None:
        ties = {(truster, trusted): weight for truster, trusted, weight in trust}
        views = {(user, item): opinion for user, item, opinion in opinions}
        self._users = NameIndex(
            [*(user for tie in ties for user in tie), *(user for user, _ in views)]
        )
        self._items = NameIndex(item for _, item in views)
        self._by_user = tabulate(views, self._users, self._items)
        self._by_item = self._by_user.T.tocsr()
        likes = self._by_user.maximum(0).tocsr()
        trusts = tabulate(ties, self._users, self._users)
        blocks: list[list[Matrix | None]] = [
            [_shares(trusts), _shares(likes)],
            [likes.T.tocsr(), None],
        ]
        self._graph = HeatGraph(sparse.block_array(blocks, format="csr"))

    def recommend(self, user: User, count: int) -> dict[Item, float]:
        """The heat of items that are new to the user and liked by people close to them."""
        row = self._users.numbers.get(user)
        if row is None:
            return {}
        start = np.zeros(self._graph.size)
        start[row] = 1
        closeness = self._graph.diffuse_exactly(start, CONDUCTIVITY)[: len(self._users)]
        heat = times(self._by_item, closeness)
        heat[row_of(self._by_user, row)[0]] = 0
        return {self._items.names[item]: float(heat[item]) for item in best(heat, count)}


def _shares(weights: Matrix) -> Matrix:
    """Rows scaled to sum to 1, so that a long list of likes cannot drown out trust."""
    return (sparse.diags_array(1 / np.maximum(weights.sum(axis=1), 1e-12)) @ weights).tocsr()
