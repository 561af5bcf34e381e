"""From familiar to surprising: the diversity rankings of Adomavicius and Kwon (2012)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic

from hearth.errors import HearthError
from hearth.recommend.matrix import Item, User
from hearth.recommend.ratings import RatingModel

LIKED = 3.5  # of 5; nothing that is predicted lower is recommended


@dataclass(frozen=True)
class Candidate(Generic[Item]):
    item: Item
    predicted: float
    popularity: float
    disagreement: float


# Sort keys that put the most surprising first.
RANKINGS: dict[str, Callable[[Candidate[Any]], float]] = {
    "popularity": lambda candidate: candidate.popularity,
    "variance": lambda candidate: -candidate.disagreement,
    "predicted": lambda candidate: candidate.predicted,
}


def appraise(model: RatingModel[User, Item], user: User, item: Item) -> Candidate[Item]:
    return Candidate(
        item, model.predict(user, item), model.popularity(item), model.disagreement(user, item)
    )


def diversify(
    candidates: Iterable[Candidate[Item]],
    surprise: float,
    ranking: str = "popularity",
    liked: float = LIKED,
) -> list[Candidate[Item]]:
    """Order the candidates that the user should like.

    Those predicted above a bar come first, the most surprising at the top; the rest follow by
    falling prediction. As `surprise` goes from 0 to 1, the bar drops from the best to `liked`.
    """
    if not 0 <= surprise <= 1:
        raise HearthError("Surprise must be a number from 0 to 1.")
    if ranking not in RANKINGS:
        raise HearthError(f"The diversity ranking must be one of {', '.join(RANKINGS)}.")
    good = sorted((c for c in candidates if c.predicted >= liked), key=lambda c: -c.predicted)
    if not good:
        return []
    bar = good[0].predicted - surprise * (good[0].predicted - liked)
    above = [candidate for candidate in good if candidate.predicted > bar]
    return sorted(above, key=RANKINGS[ranking]) + good[len(above) :]
