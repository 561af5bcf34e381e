"""Top-N recommendation from who chose what. On one device, a sitting plays the part of a user.

The weight of each signal is learned by hiding some of the users' items and finding them again.
"""

from collections.abc import Iterable, Mapping
from typing import Generic, Self

import numpy as np

from hearth.heat.kernel import Indices, Vector
from hearth.recommend.matrix import Item, Matrix, NameIndex, User, best, dense_row, tabulate
from hearth.recommend.signals import Signals

# The features are the logarithms of the five signals and of popularity, then those six unchanged.
DEFAULT_WEIGHTS = np.array([0.4] * 5 + [0.0] * 7)
REGULARISATION = 5.0  # keeps the weights near the defaults when there is little data
SHORTLIST = 100
HIDDEN_SHARE = 0.2
FEWEST_ITEMS = 3  # a user with fewer has none to spare for hiding
FEWEST_TRIALS, MOST_TRIALS = 30, 1000
WORK_LIMIT = 150_000_000  # on trials × pairs; a time limit would make fits unrepeatable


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
        self._users = NameIndex(user for user, _ in cells)
        self._items = NameIndex(item for _, item in cells)
        self._chosen = tabulate(cells, self._users, self._items)
        self._signals = Signals(self._chosen)

    def _ranked(self, taste: Vector, count: int) -> Indices:
        if not taste.any():
            return np.empty(0, np.intp)
        items, features = self._signals.shortlist(taste, max(count, SHORTLIST))
        return items[best(np.exp(features @ self._weights), count)]


def learn_weights(chosen: Matrix, most_trials: int = MOST_TRIALS) -> Vector:
    """One weight for each feature of `Signals.shortlist`."""
    trials = _trials(chosen, most_trials)
    if len(trials) < FEWEST_TRIALS:
        return DEFAULT_WEIGHTS
    from scipy.optimize import minimize  # slow to import, and a search never needs it
    from scipy.special import log_softmax

    # Short lists are padded to one length, with entries that can never be picked.
    features = np.zeros((len(trials), SHORTLIST, len(DEFAULT_WEIGHTS)))
    wanted, listed = np.zeros((2, len(trials), SHORTLIST), bool)
    for trial, (rows, hidden) in enumerate(trials):
        filled = np.s_[trial, : len(rows)]
        features[filled], wanted[filled], listed[filled] = rows, hidden, True

    def loss_and_gradient(weights: Vector) -> tuple[float, Vector]:
        log_chances = log_softmax(np.where(listed, features @ weights, -np.inf), axis=1)
        excess = np.exp(log_chances) * wanted.sum(axis=1, keepdims=True) - wanted
        drift = weights - DEFAULT_WEIGHTS
        loss = REGULARISATION * (drift @ drift) / 2 - log_chances[wanted].sum()
        return float(loss), REGULARISATION * drift + np.tensordot(excess, features, 2)

    return minimize(loss_and_gradient, DEFAULT_WEIGHTS, jac=True, method="L-BFGS-B").x


def _trials(chosen: Matrix, most: int) -> list[tuple[Vector, Vector]]:
    """For a sample of users: their shortlist's features, and which of its items were hidden."""
    random, counts = np.random.default_rng(0), np.diff(chosen.indptr)
    users = random.permutation(np.flatnonzero(counts >= FEWEST_ITEMS))
    users = users[: min(most, WORK_LIMIT // max(chosen.nnz, 1))]
    shown = chosen.copy()
    for user in users:
        hidden = random.permutation(counts[user])[: max(1, int(HIDDEN_SHARE * counts[user]))]
        shown.data[shown.indptr[user] + hidden] = 0
    shown.eliminate_zeros()
    signals, trials = Signals(shown), []
    for user in users.tolist():
        items, features = signals.shortlist(dense_row(shown, user), SHORTLIST)
        wanted = dense_row(chosen, user)[items]
        if wanted.any():
            trials.append((features, wanted))
    return trials
