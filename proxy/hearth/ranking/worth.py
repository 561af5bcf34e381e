"""A page's worth: how much it says about the user's interests, and how that decays."""

from collections.abc import Iterable
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from hearth.store.filings import Occasion

HALF_LIFE_DAYS = 180
_LONG_READ_SECONDS = 60
_BOOKMARK = 3.0
_BY_RATING = {1: 0.0, 2: 0.2, 3: 1.0, 4: 2.0, 5: 3.0}

Amount = TypeVar("Amount", float, NDArray[np.float32])


def faded(worth: Amount, seconds: Amount) -> Amount:
    """What is left of `worth` after so many seconds."""
    return cast(Amount, worth * 0.5 ** (seconds / (HALF_LIFE_DAYS * 86_400)))


def page_worth(
    visits: Iterable[Occasion], last_at: float, *, bookmarked: bool, rating: int | None
) -> float:
    """A page's worth as of its last visit. One plain visit is worth 1."""
    worth = sum(faded(_visit_worth(visit), last_at - (visit.at or last_at)) for visit in visits)
    return (worth + _BOOKMARK * bookmarked) * _BY_RATING[rating or 3]


def _visit_worth(visit: Occasion) -> float:
    return 1.0 + visit.from_search + min(2.0, (visit.seconds or 0) / _LONG_READ_SECONDS)
