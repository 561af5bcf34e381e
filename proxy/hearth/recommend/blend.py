"""Learn how much each signal counts, by hiding some of the users' items and finding them again."""

import numpy as np

from hearth.heat.kernel import Vector
from hearth.recommend.matrix import Matrix, dense_row
from hearth.recommend.signals import Signals

# For heat, similarity, neighbours, both regressions and popularity: log-scaled, then linear.
DEFAULT_WEIGHTS = np.array([0.4] * 5 + [0.0] * 7)
REGULARISATION = 5.0  # the L2 penalty on moving away from the default weights
SHORTLIST = 100
HIDDEN_SHARE = 0.2
FEWEST_ITEMS = 3  # that a user needs to take part in a trial
FEWEST_TRIALS, MOST_TRIALS = 30, 1000
WORK_LIMIT = 150_000_000  # trials times pairs; counted in steps so that a fit is repeatable


def learn_weights(chosen: Matrix, most_trials: int = MOST_TRIALS) -> Vector:
    """One weight for each feature of `Signals.shortlist`."""
    trials = _trials(chosen, most_trials)
    if len(trials) < FEWEST_TRIALS:
        return DEFAULT_WEIGHTS
    from scipy.optimize import minimize  # large, and a search never needs it
    from scipy.special import log_softmax

    # Short lists are padded to one length, with entries that can never be picked.
    features = np.zeros((len(trials), SHORTLIST, len(DEFAULT_WEIGHTS)))
    wanted, listed = np.zeros((2, len(trials), SHORTLIST), bool)
    for trial, (rows, hidden) in enumerate(trials):
        filled = np.s_[trial, : len(rows)]
        features[filled], wanted[filled], listed[filled] = rows, hidden, True

    def loss_and_slope(weights: Vector) -> tuple[float, Vector]:
        log_chances = log_softmax(np.where(listed, features @ weights, -np.inf), axis=1)
        excess = np.exp(log_chances) * wanted.sum(axis=1, keepdims=True) - wanted
        drift = weights - DEFAULT_WEIGHTS
        loss = REGULARISATION * (drift @ drift) / 2 - log_chances[wanted].sum()
        return float(loss), REGULARISATION * drift + np.tensordot(excess, features, 2)

    return minimize(loss_and_slope, DEFAULT_WEIGHTS, jac=True, method="L-BFGS-B").x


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
