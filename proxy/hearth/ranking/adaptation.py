"""What a user's clicks say about the signals, and about Hearth's order, allowing for position bias.

People click what is on top whether or not it is good. So the odds of a click are taken to be

    attention(position on the screen) × exp(discernment × score under the user's multipliers)

Neither the attention curve nor the discernment is known, so every answer averages over a grid of
both, weighted by how well each explains the clicks. Someone who clicks by position alone is
explained by a discernment of 0, under which all multipliers fit equally well and the defaults stay.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from hearth.ranking.model import PERSONAL_SIGNALS, SIGNALS, Multipliers
from hearth.ranking.term_space import Matrix
from hearth.store import Database, impressions
from hearth.store.cache import VersionedCache
from hearth.store.impressions import Impression
from hearth.store.preferences import Preference

FEWEST_CLICKS = 10
LEVELS = np.array([0, 0.25, 0.5, 1, 1.5, 2.5, 4])  # the values that a multiplier can take
# The prior of the multiplier that all inferred signals share. It favours the defaults, and after
# them the engine's own order. A signal can rise above its default only on evidence of its own.
SHARED_PRIOR = np.array([0.04, 0.005, 0.01, 0.945, 0, 0, 0])
OWN_LEVEL_PRIOR = 0.05  # the prior chance that a signal differs from the rest
STRAY_CLICKS = 0.1  # the share that go by position alone, which limits what one click can prove

# Attention at position p is p ** -power × decay ** p.
_POWERS, _DECAYS = (0, 0.5, 0.75, 1, 1.25, 1.5, 2), (1, 0.95, 0.85, 0.7)
_DISCERNMENTS = np.array([0, 0.15, 0.3, 0.5, 0.75, 1, 1.5, 2.2])
_DISCERNMENT_PRIOR = np.array([0.3] + [0.1] * 7)
# The user stated ratings and trust outright, so only evidence on those very signals changes them.
_IS_INFERRED = np.array([signal not in ("engine", "ratings", "circles") for signal in SIGNALS])
_DRAWS = 2000
SLIGHT = 0.005  # a difference that rounds to no search in a hundred

Verdict = Literal["hearth", "engine", "unclear"]

TUNING = Preference("tune strength", bool, True)


class OrderComparison(NamedTuple):
    """How much more often the wanted result is first in Hearth's order than in the engine's."""

    gain: float  # as a share of searches, from -1 to 1
    low: float  # the ends of a 95% interval
    high: float

    @property
    def verdict(self) -> Verdict:
        if self.low > SLIGHT:
            return "hearth"
        return "engine" if self.high < -SLIGHT else "unclear"


class ClickModel:
    def __init__(self, impressions: Sequence[Impression]) -> None:
        self.clicks = count = len(impressions)
        longest = max((len(one.results) for one in impressions), default=1)
        self._contributions = np.zeros((count, longest, len(SIGNALS)), np.float32)
        self._is_shown = np.zeros((count, longest), bool)
        self._hearth_first, self._engine_first = np.zeros((2, count), np.intp)  # screen positions
        for row, impression in enumerate(impressions):
            self._load(row, impression)
        self._chosen = np.array([one.chosen for one in impressions], np.intp)
        positions = np.arange(1.0, longest + 1)
        curves = [positions**-power * decay**positions for power in _POWERS for decay in _DECAYS]
        self._attention = np.array(curves).T  # position × curve
        self.multipliers = self._fit_multipliers()

    @property
    def is_switched_off(self) -> bool:
        """Whether the clicks have brought back the engine's order."""
        return not np.array([1, *self.multipliers.values()])[_IS_INFERRED].any()

    def _fit_multipliers(self) -> Multipliers:
        """First one multiplier for all inferred signals is chosen, and then each signal's own.

        Each is a posterior median, so it stays exactly at its default until most of the
        probability has moved to one side.
        """
        current = np.ones(len(SIGNALS))
        if self.clicks >= FEWEST_CLICKS:
            current = self._most_likely(current, _IS_INFERRED, SHARED_PRIOR)
            for signal in np.flatnonzero(self._contributions[..., 1:].any(axis=(0, 1))) + 1:
                prior = np.where(current[signal] == LEVELS, 1, OWN_LEVEL_PRIOR / (len(LEVELS) - 1))
                current = self._most_likely(current, np.arange(len(SIGNALS)) == signal, prior)
        return dict(zip(PERSONAL_SIGNALS, current[1:].tolist(), strict=True))

    def comparison(self) -> OrderComparison:
        """The interval covers doubt about the model's parameters, and chance in the searches."""
        if self.clicks < FEWEST_CLICKS:
            return OrderComparison(0, -1, 1)
        adapted = np.array([1, *self.multipliers.values()])
        appeal = self._appeal(np.vstack([np.where(_IS_INFERRED, LEVELS[:, None], 1), adapted]))
        posterior = self._posterior(appeal, np.ones(len(appeal))).ravel()
        wanted = appeal / appeal.sum(axis=-1, keepdims=True)
        wanted = wanted.reshape(len(posterior), self.clicks, -1)
        first, searches = self._hearth_first, np.arange(self.clicks)
        if self.is_switched_off:  # the two orders now agree, so judge the one that was given up
            first = np.where(self._is_shown, self._contributions.sum(axis=-1), -np.inf).argmax(-1)
        gains = wanted[:, searches, first] - wanted[:, searches, self._engine_first]
        chance = np.random.default_rng(0)
        drawn = chance.choice(len(posterior), _DRAWS, p=posterior)
        errors = gains.std(axis=1) / np.sqrt(self.clicks)
        draws = chance.normal(gains.mean(axis=1)[drawn], errors[drawn])
        return OrderComparison(*np.quantile(draws, [0.5, 0.025, 0.975]).round(3).tolist())

    def _load(self, row: int, impression: Impression) -> None:
        results = impression.results
        by_signal = np.array([result.contributions for result in results]).T
        for name, values in zip(impression.signals, by_signal, strict=True):
            if name in SIGNALS:
                self._contributions[row, : len(results), SIGNALS.index(name)] = values
        self._is_shown[row, : len(results)] = True
        self._hearth_first[row] = np.argmin([result.rank for result in results])
        self._engine_first[row] = np.argmin([result.engine_rank or np.inf for result in results])

    def _most_likely(self, current: Matrix, varied: Matrix, prior: Matrix) -> Matrix:
        """`current`, with the `varied` signals at their posterior median level."""
        candidates = np.where(varied, LEVELS[:, None], current)
        posterior = self._posterior(self._appeal(candidates), prior).sum(axis=1)
        median: Matrix = candidates[np.searchsorted(posterior.cumsum(), 0.5)]
        return median

    def _appeal(self, candidates: Matrix) -> Matrix:
        """The odds of a click if looked at: candidate × discernment × click × position."""
        scores = np.moveaxis(self._contributions @ candidates.T, -1, 0)
        scores -= np.where(self._is_shown, scores, -np.inf).max(axis=-1, keepdims=True)
        exponents = np.minimum(scores, 0)[:, None] * _DISCERNMENTS[:, None, None]
        appeal: Matrix = np.exp(exponents) * self._is_shown
        return appeal

    def _posterior(self, appeal: Matrix, prior: Matrix) -> Matrix:
        """The probability of each candidate × discernment, given the clicks."""
        looked_at = self._attention[self._chosen]  # click × curve
        of_chosen = appeal[..., np.arange(self.clicks), self._chosen, None]
        by_appeal = of_chosen * looked_at / (appeal @ self._attention)
        by_position = looked_at / (self._is_shown @ self._attention)
        chances = (1 - STRAY_CLICKS) * by_appeal + STRAY_CLICKS * by_position
        log_likelihood = np.log(chances).sum(axis=-2)
        log_likelihood[prior == 0] = -np.inf
        likelihood = np.exp(log_likelihood - log_likelihood.max()).sum(axis=-1)
        joint = likelihood * prior[:, None] * _DISCERNMENT_PRIOR
        posterior: Matrix = joint / joint.sum()
        return posterior


class Adaptation:
    """The click model of one profile, kept up with its clicks."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._model = VersionedCache[ClickModel]()

    def multipliers(self) -> Multipliers:
        return self.model().multipliers if TUNING.get(self._db) else {}

    def model(self) -> ClickModel:
        """Fitted again only when a click has come or gone. A chore does that ahead of searches."""
        db = self._db
        return self._model.get(
            (db.version().epoch, impressions.clicks_version(db)),
            lambda: ClickModel([click.impression for click in impressions.clicks(db)]),
        )
