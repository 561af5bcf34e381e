"""Top-N recommendation from who chose what. On one device, a sitting plays the part of a user."""

from collections.abc import Iterable, Mapping
from typing import Generic, Self

import numpy as np

from hearth.heat.kernel import Indices, Vector
from hearth.recommend.blend import DEFAULT_WEIGHTS, MOST_TRIALS, SHORTLIST, learn_weights
from hearth.recommend.matrix import Item, Names, User, best, dense_row, tabulate
from hearth.recommend.signals import Signals


class Recommender(Generic[User, Item]):
    """Blends heat diffusion, item-to-item similarity, neighbours' votes and regression."""

    def __init__(self) -> None:
        self._load([])
        self._weights: Vector = DEFAULT_WEIGHTS

    def fit(self, pairs: Iterable[tuple[User, Item]], most_trials: int = MOST_TRIALS) -> Self:
        """Learn from (user, item) pairs. The same pairs always give the same model."""
        self._load(pairs)
        self._weights = learn_weights(self._chosen, most_trials)
        return self

    def recommend(self, user: User, count: int) -> list[Item]:
        """Items new to the user, best first. Popular ones follow where the evidence runs out."""
        row = self._users.numbers.get(user)
        taste = np.zeros(len(self._items)) if row is None else dense_row(self._chosen, row)
        personal = self._ranked(taste, count)
        popularity = self._signals.popularity * (taste == 0)
        popularity[personal] = 0
        ranked = [*personal, *best(popularity, count - len(personal))]
        return [self._items.names[item] for item in ranked]

    def more_like(self, taste: Mapping[Item, float], count: int) -> list[Item]:
        """Other items for a taste, best first, and only with evidence. Negative weights repel."""
        return [self._items.names[item] for item in self._ranked(self._items.vector(taste), count)]

    def similar(self, item: Item, count: int) -> dict[Item, float]:
        """The items most often chosen along with this one, with their cosine similarity."""
        itself = self._items.vector({item: 1})
        cosines = self._signals.similarity(itself) * (1 - itself)
        return {self._items.names[other]: float(cosines[other]) for other in best(cosines, count)}

    def _load(self, pairs: Iterable[tuple[User, Item]]) -> None:
        cells = dict.fromkeys(pairs, 1.0)
        self._users = Names(user for user, _ in cells)
        self._items = Names(item for _, item in cells)
        self._chosen = tabulate(cells, self._users, self._items)
        self._signals = Signals(self._chosen)

    def _ranked(self, taste: Vector, count: int) -> Indices:
        if not taste.any():
            return np.empty(0, np.intp)
        items, features = self._signals.shortlist(taste, max(count, SHORTLIST))
        return items[best(np.exp(features @ self._weights), count)]
