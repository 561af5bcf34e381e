"""The model that fuses the signals with the engine's rank.

A result's score is the sum of one contribution per signal, and a softmax of the scores estimates
the chance that each result is the one wanted. There are two steps:

1. A logistic model gives each evidence page a chance of being about what the user means now.
   A result's support is its likeness to those pages, weighted by their chances.
2. Each feature of a result gets a weight that depends on the search as a whole. No weight is
   negative, so a signal can only push the way that its name says.

`python -m benchmarks.ranking DATA` fits the weights through this very code, which therefore takes
one search or a stack of searches along a leading axis.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Literal, NamedTuple, get_args

import msgspec
import numpy as np

from hearth.ranking.term_space import Matrix

Signal = Literal[
    "engine", "reading", "clusters", "sitting", "site heat", "choices", "ratings", "circles"
]
SIGNALS: tuple[Signal, ...] = get_args(Signal)
PERSONAL_SIGNALS = SIGNALS[1:]
Multipliers = Mapping[Signal, float]  # one that is left out is 1
# The multilingual model's vectors are less sharp, so they have weights of their own.
Variant = Literal["with vectors", "other languages", "terms alone"]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

# What is observed of each result, and the signal that it belongs to.
RESULT_FEATURES: dict[str, Signal] = {
    "rank": "engine",
    "first": "engine",
    "familiar": "reading",
    "query's cluster": "clusters",
    "earlier queries": "sitting",
    "just left": "sitting",
    "site": "site heat",
    "section": "site heat",
}
SUPPORT_FEATURES: dict[str, Signal] = {"history support": "reading", "sitting support": "sitting"}
FEATURES = RESULT_FEATURES | SUPPORT_FEATURES
# The public data has no repeated searches, ratings or friends, so these log-odds are set by hand.
UNFITTED_FEATURES: dict[str, tuple[Signal, float]] = {
    "chosen": ("choices", 3.0),
    "returned to": ("choices", 1.0),
    "rating": ("ratings", 3.0),
    "circles": ("circles", 2.0),
}

SEARCH_FACTS = (
    "first title is the query",
    "other titles are not",
    "titles with the query",
    "query length",
    "one subject",
    "history size",
    "pages with the query",
    "familiar list",
)
EVIDENCE_FACTS = ("history certainty", "sitting certainty", "first is supported")
PAGE_FACTS = (
    "history size",
    "has the query",
    "others have it too",
    "closeness",
    "best match",
    "breadth",
    "agreement",
    "crowding",
    "sameness",
    "term overlap",
    "term coverage",
    "same phrase",
    "newness",
)
LIKENESSES = ("meaning", "terms", "phrase")


class Observations(NamedTuple):
    """The last axis of each array follows the order of the names above."""

    search: Matrix  # SEARCH_FACTS
    results: Matrix  # result × RESULT_FEATURES
    unfitted: Matrix  # result × UNFITTED_FEATURES
    pages: Matrix  # evidence page × PAGE_FACTS
    page_priors: Matrix  # log-odds for each evidence page, from its worth
    origins: Matrix  # evidence page × (is from the earlier history, is from this sitting)
    likeness: Matrix  # LIKENESSES × result × evidence page, diffused among similar results


class Judgement(NamedTuple):
    features: Matrix  # result × FEATURES: what each adds to the score
    shares: Matrix  # evidence page × origin; a column's sum is the certainty of that origin


class Model(NamedTuple):
    page_base: Matrix
    page_weights: Matrix  # PAGE_FACTS
    likeness_weights: Matrix  # LIKENESSES
    feature_bases: Matrix  # FEATURES
    feature_slopes: Matrix  # (SEARCH_FACTS + EVIDENCE_FACTS) × FEATURES

    def judge(self, seen: Observations, xp: ModuleType = np) -> Judgement:
        """The fit passes a numpy that can differentiate as `xp`."""
        log_odds = self.page_base + seen.page_priors + seen.pages @ self.page_weights
        chances = (0.5 + xp.tanh(log_odds / 2) / 2)[..., None] * seen.origins
        shares = chances / (1 + chances.sum(axis=-2, keepdims=True))  # the 1 is "none of them"
        by_likeness = seen.likeness @ shares[..., None, :, :]
        likeness = (by_likeness * self.likeness_weights[:, None, None]).sum(axis=-3)
        # Degrees of unlikeness say nothing, so such results keep the engine's order.
        support = 3 * xp.log1p(xp.maximum(likeness, 0))
        facts = xp.concatenate([seen.search, shares.sum(axis=-2), support[..., 0, :1]], axis=-1)
        weights = xp.logaddexp(0, self.feature_bases + facts @ self.feature_slopes)
        features = xp.concatenate([seen.results, support], axis=-1)
        return Judgement(features * weights[..., None, :], shares)


def contributions(seen: Observations, judgement: Judgement) -> Matrix:
    """What each signal adds to each result's score: result × SIGNALS."""
    fitted = [[signal == its for signal in SIGNALS] for its in FEATURES.values()]
    unfitted = [
        [weight * (signal == its) for signal in SIGNALS]
        for its, weight in UNFITTED_FEATURES.values()
    ]
    parts: Matrix = judgement.features @ np.array(fitted) + seen.unfitted @ np.array(unfitted)
    return parts


class NamedWeights(msgspec.Struct):
    """A model as the weights file has it. A slope that is left out is zero."""

    evidence_page: dict[str, float]
    likeness: dict[str, float]
    features: dict[str, dict[str, float]]


@cache
def fitted_model(variant: Variant) -> Model:
    named = msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, NamedWeights])[variant]
    features = [named.features[name] for name in FEATURES]
    return Model(
        np.array(named.evidence_page["base"]),
        np.array([named.evidence_page.get(fact, 0) for fact in PAGE_FACTS]),
        np.array([named.likeness[name] for name in LIKENESSES]),
        np.array([feature["base"] for feature in features]),
        np.array([[f.get(fact, 0) for f in features] for fact in SEARCH_FACTS + EVIDENCE_FACTS]),
    )
