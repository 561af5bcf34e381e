"""The few read pages that might say what the user means by a query."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hearth.ranking.context import Context
from hearth.ranking.wording import Bag
from hearth.store import library, pages
from hearth.store.pages import Page
from hearth.text.vectors import Vectors

WITNESSES = 32
BEST = 3  # a page is judged by the results that it fits best; one alone could be luck
CROWD = 10
# Both are capped, so that a subject much read about still counts.
CROWDING_RANGE = 0.25, 0.43
SAMENESS_RANGE = 0.3, 0.6
_MENTION_LEAD = 0.1


class EvidencePage(NamedTuple):
    page: Page
    bag: Bag
    vector: Vectors
    worth: float
    mentions_query: bool
    crowding: float  # its mean cosine with the ten pages of the user's that are most like it
    sameness: float  # and with the first three of those
    closeness: float = 0  # its mean cosine with the results that it fits best


class EvidencePages:
    """Picks from the shelf as results arrive, and reads each picked page once."""

    def __init__(self, context: Context) -> None:
        self._context, self._shelf = context, context.shelf
        self._closest = np.zeros((BEST, len(self._shelf.ids)), np.float32)
        self._read: dict[int, EvidencePage] = {}
        self.picked: list[EvidencePage] = []

    def follow_meaning(self, new_results: Vectors) -> None:
        cosines = new_results @ self._shelf.vectors.T
        # A result that is near many pages says little about any one of them.
        cosines -= familiarity(cosines)[:, None] / 3
        self._closest = np.sort(np.vstack([self._closest, cosines]), axis=0)[-BEST:]
        self._pick(self._closest.mean(axis=0))

    def follow_terms(self, all_results: Sequence[Bag]) -> None:
        """Without a model, the full-text index finds them."""
        recurring = self._context.wording.recurring(all_results)
        found = library.best_containing_any(self._context.db, recurring, 2 * WITNESSES)
        fit = {
            page_id: 2 * _MENTION_LEAD / math.sqrt(rank) for rank, page_id in enumerate(found, 1)
        }
        self._pick(np.array([fit.get(page_id, 0) for page_id in self._shelf.ids.tolist()]))

    def _pick(self, fit: Vectors) -> None:
        promise = fit + _MENTION_LEAD * self._shelf.mentions_query
        best = [row for row in np.argsort(-promise)[:WITNESSES].tolist() if promise[row] > 0]
        self._load([row for row in best if row not in self._read])
        kept = [row for row in sorted(best) if row in self._read]
        self.picked = [self._read[row]._replace(closeness=float(fit[row])) for row in kept]

    def _load(self, rows: list[int]) -> None:
        shelf, ids = self._shelf, self._shelf.ids[rows].tolist()
        stored = {page.id: page for page in pages.by_id(self._context.db, ids)}
        cosines = shelf.vectors[rows] @ shelf.vectors.T
        cosines[np.arange(len(rows)), rows] = 0
        crowding = np.clip(_mean_of_largest(cosines, CROWD), *CROWDING_RANGE).tolist()
        sameness = np.clip(_mean_of_largest(cosines, BEST), *SAMENESS_RANGE).tolist()
        for place, row in enumerate(rows):
            if page := stored.get(ids[place]):  # unless it was forgotten a moment ago
                self._read[row] = EvidencePage(
                    page=page,
                    bag=self._context.wording.bag(page.title, page.text, page.url),
                    vector=shelf.vectors[row],
                    worth=float(shelf.worth[row]),
                    mentions_query=bool(shelf.mentions_query[row]),
                    crowding=crowding[place],
                    sameness=sameness[place],
                )


def familiarity(cosines: Vectors) -> Vectors:
    """How much the user has read like each result, from its row of cosines with the shelf."""
    return _mean_of_largest(cosines, 2 * CROWD)


def _mean_of_largest(cosines: Vectors, count: int) -> Vectors:
    """Per row. Where a small history has fewer, the missing ones are 0."""
    if cosines.shape[1] > count:
        cosines = np.partition(cosines, -count, axis=1)[:, -count:]
    mean: Vectors = cosines.sum(axis=1) / count
    return mean
