"""Fits the ranking model to all kinds of search together, by maximum likelihood."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import autograd.numpy
import numpy as np
from autograd.misc import flatten

from benchmarks.ranking.replay import Replay
from benchmarks.ranking.searches import FIRST_RESULTS, Person, Search
from hearth.ranking import evidence, sitting
from hearth.ranking.model import (
    EVIDENCE_FACTS,
    FEATURES,
    LIKENESSES,
    PAGE_FACTS,
    SEARCH_FACTS,
    Model,
    NamedWeights,
    Observations,
    Variant,
)

# How much each kind counts, whatever the number of its searches. Chosen by cross-validation.
KINDS = {
    "by name": 0.4,
    "regulars": 3.5,
    "sittings": 1.0,
    "change of mind": 0.5,
    "earlier queries": 0.2,
    "familiar": 1.6,
    "never read": 2.0,
    "broad interest": 0.2,
    "no interest": 2.4,
}
# The weights for terms alone serve the clear searches, so there those count for more.
KINDS_FOR_TERMS = KINDS | {"by name": 2.5}
# With no interest, the chance of a result being wanted falls with this power of its rank.
RANK_DECAY = 1.2
# These weights may depend on a few facts only. The simulated readers have large histories and no
# favourite sites, so a free fit would conclude that sites stop mattering as a history grows.
_FEW_FACTS = {
    "site": ["first title is the query", "history certainty"],
    "section": ["first title is the query", "history certainty"],
    "familiar": ["first title is the query", "history certainty", "history size"],
    "query's cluster": [],
    "just left": [],
}
_STRONG_AT_FIRST = "rank", "history support", "sitting support", "just left"
_PENALTY, _STEPS, _BATCH, _LEARNING_RATE = 1e-3, 600, 96, 0.05
_FACTS = SEARCH_FACTS + EVIDENCE_FACTS
_PAGES = evidence.EVIDENCE_PAGES + sitting.PAGES


class Examples:
    """Searches with their observations, padded to one size and stacked."""

    def __init__(self, observed: Sequence[tuple[Search, Observations]], variant: Variant) -> None:
        self.variant = variant
        self.searches = [search for search, _ in observed]
        n, m = FIRST_RESULTS, _PAGES
        shapes = Observations((), (n,), (n,), (m,), (m,), (m,), (len(LIKENESSES), n, m))
        columns = zip(*(seen for _, seen in observed), strict=True)
        self.seen = Observations(*map(_padded, columns, shapes))
        self.targets = _padded([_target(search) for search in self.searches], (n,))
        self.is_padding = _padded([np.ones(len(s.results)) for s in self.searches], (n,)) == 0


def observe_all(replay: Replay, people: Sequence[Person], variant: Variant) -> Examples:
    return Examples(
        [
            (search, scoring.observations())
            for person in people
            for search, scoring in replay.searches(person, variant)
        ],
        variant,
    )


def fit(examples: Examples, rows: Sequence[int]) -> Model:
    """On these rows of the examples. The same examples always give the same model."""
    seen, kinds = examples.seen, [examples.searches[row].kind for row in rows]
    sizes = Counter(kinds)
    weights = KINDS_FOR_TERMS if examples.variant == "terms alone" else KINDS
    chances = np.array([weights[kind] / sizes[kind] for kind in kinds])
    page_facts = seen.pages[rows][seen.origins[rows].any(axis=-1)]
    scales = _Scales(page_facts, seen.search[rows])
    start, unflatten = flatten(_starting_point())

    def loss(flat: Any, batch: Any) -> Any:
        free = unflatten(flat)
        judged = scales.model(free).judge(
            Observations(*(part[batch] for part in seen)), autograd.numpy
        )
        scores = judged.features.sum(axis=-1) - 1e3 * examples.is_padding[batch]
        log_chances = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
        penalty = (free["slopes"] ** 2).sum() + 0.3 * (free["pages"] ** 2).sum()
        return _PENALTY * penalty - (examples.targets[batch] * log_chances).sum(axis=1).mean()

    batches = np.random.default_rng(0).choice(rows, (_STEPS, _BATCH), p=chances / chances.sum())
    return scales.model(unflatten(_adam(autograd.grad(loss), start, batches)))


def named(model: Model) -> NamedWeights:
    def rounded(names: Sequence[str], values: Any) -> dict[str, float]:
        pairs = zip(names, np.round(values, 3).tolist(), strict=True)
        return {name: value for name, value in pairs if value or name == "base"}

    return NamedWeights(
        rounded(("base", *PAGE_FACTS), [model.page_base, *model.page_weights]),
        rounded(LIKENESSES, model.likeness_weights),
        {
            name: rounded(("base", *_FACTS), [model.feature_bases[i], *model.feature_slopes[:, i]])
            for i, name in enumerate(FEATURES)
        },
    )


class _Scales:
    """The fit works on standardised facts, and the product on plain ones."""

    def __init__(self, page_facts: Any, search_facts: Any) -> None:
        self._page_means, self._page_scales = page_facts.mean(axis=0), _inverse_spread(page_facts)
        self._means = np.append(search_facts.mean(axis=0), [1 / 3] * len(EVIDENCE_FACTS))
        scales = np.append(_inverse_spread(search_facts), [3] * len(EVIDENCE_FACTS))
        allowed = [[fact in _FEW_FACTS.get(name, _FACTS) for name in FEATURES] for fact in _FACTS]
        self._scales = scales[:, None] * allowed

    def model(self, free: Any) -> Model:
        page_weights, slopes = free["pages"] * self._page_scales, free["slopes"] * self._scales
        return Model(
            free["page base"] - self._page_means @ page_weights,
            page_weights,
            np.exp(free["likeness"]),
            free["bases"] - self._means @ slopes,
            slopes,
        )


def _starting_point() -> dict[str, Any]:
    return {
        "page base": -4.0,
        "pages": np.array([0.7 * (fact in ("has the query", "closeness")) for fact in PAGE_FACTS]),
        "likeness": np.log([5.0, 5.0, 1.0]),
        "bases": np.array([0.5 if name in _STRONG_AT_FIRST else -1.5 for name in FEATURES]),
        "slopes": np.zeros((len(_FACTS), len(FEATURES))),
    }


def _adam(gradient: Any, weights: Any, batches: Any) -> Any:
    """With a learning rate that falls to nothing, which autograd's own lacks."""
    mean = square = 0
    for step, batch in enumerate(batches, 1):
        slope = gradient(weights, batch)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        weights = weights - _LEARNING_RATE * min(1, 2 - 2 * step / len(batches)) * direction
    return weights


def _target(search: Search) -> Any:
    """The chance that each result is the one wanted."""
    gains = 2.0 ** np.array(search.grades) - 1
    by_rank = np.arange(1, len(gains) + 1) ** -RANK_DECAY
    if search.kind == "no interest":
        gains = by_rank
    elif search.kind == "by name":  # or the order of all but the first would be left to chance
        gains += by_rank / by_rank.sum() / 2
    return gains / (gains.sum() or 1)


def _inverse_spread(facts: Any) -> Any:
    """Zero for a fact that never varies, as those that need vectors do without them."""
    spread = facts.std(axis=0)
    return (spread > 1e-6) / np.maximum(spread, 1e-6)


def _padded(arrays: Sequence[Any], shape: tuple[int, ...]) -> Any:
    stacked = np.zeros((len(arrays), *shape, *arrays[0].shape[len(shape) :]), np.float32)
    for row, array in zip(stacked, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return stacked
