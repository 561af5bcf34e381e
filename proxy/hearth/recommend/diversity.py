"""From familiar to surprising: the diversity rankings of Adomavicius and Kwon (2012)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

import numpy as np

from hearth.errors import HearthError
from hearth.recommend.matrix import Item

LIKED = 3.5  # of 5; nothing that is predicted lower is recommended


@dataclass(frozen=True)
class Candidate(Generic[Item]):
    item: Item
    predicted: float
    popularity: float
    disagreement: float


def by_popularity(candidate: Candidate[Any]) -> float:
    return candidate.popularity


def by_variance(candidate: Candidate[Any]) -> float:
    return -candidate.disagreement


def by_prediction(candidate: Candidate[Any]) -> float:
    return candidate.predicted


DiversityRanking = Callable[[Candidate[Any]], float]  # lowest for the most surprising
RANKINGS = (by_popularity, by_variance, by_prediction)


def diversify(
    candidates: Iterable[Candidate[Item]],
    surprise: float,
    rankings: Sequence[DiversityRanking] = RANKINGS,
    liked: float = LIKED,
) -> list[Candidate[Item]]:
    """Order the candidates that the user should like.

    Those predicted above a bar come first, ordered by their summed places in the `rankings`; the
    rest follow by falling prediction. As `surprise` goes from 0 to 1, the bar drops from the best
    prediction to `liked`.
    """
    if not 0 <= surprise <= 1:
        raise HearthError("Surprise must be a number from 0 to 1.")
    good = sorted((c for c in candidates if c.predicted >= liked), key=lambda c: -c.predicted)
    if not good:
        return []
    bar = good[0].predicted - surprise * (good[0].predicted - liked)
    above = [candidate for candidate in good if candidate.predicted > bar]
    places = np.zeros(len(above))
    for ranking in rankings:
        values = np.array([ranking(candidate) for candidate in above])
        places += np.searchsorted(np.sort(values), values)
    return [above[index] for index in np.argsort(places, kind="stable")] + good[len(above) :]
