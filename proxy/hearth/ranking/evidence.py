"""The few read pages that might say what the user means by a query, and how well each one fits."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hearth.ranking.context import Context, Entry
from hearth.ranking.meaning import common_ground, cosines_apart_from, mean_of_largest, promise
from hearth.ranking.term_space import Bag, Matrix, same_phrase
from hearth.store import library, pages
from hearth.store.pages import Page
from hearth.text.vectors import Vectors

EVIDENCE_PAGES = 32  # besides those of the sitting
BEST = 3  # a page is judged by the results that it fits best; one alone could be luck
CROWD = 10
# These are capped, so that a subject much read about still counts.
_CROWDING_RANGE = 0.2, 0.5
_SAMENESS_RANGE = 0.25, 0.7
_MENTION_LEAD = 0.1
_PROMISE_LEAD = 0.15  # for a page that holds the query, and for one of the sitting


class EvidencePage(NamedTuple):
    page: Page
    bag: Bag
    vector: Vectors
    worth: float
    mentions_query: bool
    newness: float  # 1 for the sitting's last page, 1/2 for the one before; 0 outside the sitting
    crowding: float  # its mean cosine with the ten pages of the user's that are most like it
    sameness: float  # and with the first three of those
    closeness: float = 0  # to the results that it fits best


def most_promising(context: Context, vectors: Vectors, among: range, count: int) -> list[int]:
    """The results that are worth encoding exactly, judged from estimates of their vectors."""
    candidates, query = context.candidates, context.query_vector
    if len(among) <= count or query is None:
        return list(among)
    is_recent = np.isin(candidates.ids, context.sitting.page_ids)
    leads = np.float32(_PROMISE_LEAD) * np.add(
        candidates.mentions_query, is_recent, dtype=np.float32
    )
    promising = promise(query, vectors, candidates.vectors, leads)
    return sorted(among, key=lambda row: -promising[row])[:count]


class EvidencePages:
    """Picks from the candidates, and reads each picked page once."""

    def __init__(self, context: Context) -> None:
        self._context, self._candidates = context, context.candidates
        self._newness = {page: 1 / n for n, page in enumerate(context.sitting.page_ids, 1)}
        self._read: dict[int, EvidencePage] = {}

    def by_meaning(self, cosines: Vectors) -> list[EvidencePage]:
        """From the cosines of result × candidate."""
        # A result that is near many pages says little about any one of them.
        telling = cosines - mean_of_largest(cosines, 2 * CROWD)[:, None] / 3
        return self._pick(mean_of_largest(np.maximum(telling.T, 0), BEST))

    def by_terms(self, entries: Sequence[Entry]) -> list[EvidencePage]:
        """Without vectors, the full-text index finds the pages."""
        recurring = self._context.term_space.recurring([entry.bag for entry in entries])
        found = library.best_containing_any(self._context.db, recurring, 2 * EVIDENCE_PAGES)
        fit = {page: 2 * _MENTION_LEAD / math.sqrt(rank) for rank, page in enumerate(found, 1)}
        return self._pick(np.array([fit.get(page, 0) for page in self._candidates.ids.tolist()]))

    def _pick(self, fit: Vectors) -> list[EvidencePage]:
        merit = fit + _MENTION_LEAD * self._candidates.mentions_query
        best = np.argsort(-merit, kind="stable")[:EVIDENCE_PAGES]
        of_sitting = np.flatnonzero(np.isin(self._candidates.ids, list(self._newness)))
        rows = np.union1d(best[merit[best] > 0], of_sitting).tolist()
        self._load([row for row in rows if row not in self._read])
        kept = [row for row in rows if row in self._read]
        return [self._read[row]._replace(closeness=float(fit[row])) for row in kept]

    def _load(self, rows: list[int]) -> None:
        candidates, ids = self._candidates, self._candidates.ids[rows].tolist()
        stored = {page.id: page for page in pages.by_id(self._context.db, ids)}
        cosines = candidates.vectors[rows] @ candidates.vectors.T
        cosines[np.arange(len(rows)), rows] = 0
        crowding = np.clip(mean_of_largest(cosines, CROWD), *_CROWDING_RANGE).tolist()
        sameness = np.clip(mean_of_largest(cosines, BEST), *_SAMENESS_RANGE).tolist()
        for place, row in enumerate(rows):
            if page := stored.get(ids[place]):  # unless it was forgotten a moment ago
                self._read[row] = EvidencePage(
                    page=page,
                    bag=self._context.term_space.bag(page.title, page.text, page.url),
                    vector=candidates.vectors[row],
                    worth=float(candidates.worth[row]),
                    mentions_query=bool(candidates.mentions_query[row]),
                    newness=self._newness.get(page.id, 0),
                    crowding=crowding[place],
                    sameness=sameness[place],
                )


class Comparison(NamedTuple):
    """Of the results with the evidence pages. What needs vectors is missing without them."""

    pages: Sequence[EvidencePage]
    likeness: dict[str, Matrix]  # result × page
    facts: dict[str, Matrix]  # one value for each page


def compare(
    context: Context,
    entries: Sequence[Entry],
    vectors: Vectors | None,
    picked: Sequence[EvidencePage],
    diffusion: Matrix,
) -> Comparison:
    if not picked:
        return Comparison(picked, {}, {})
    # A result that was read is no evidence for itself; the choices signal speaks for it.
    is_other = np.array([[entry.key != one.page.key for one in picked] for entry in entries])
    bags = [entry.bag for entry in entries], [one.bag for one in picked]
    likeness = {
        "terms": context.term_space.likeness(*bags) * is_other,
        "phrase": same_phrase(*bags) * is_other,
    }
    has_query = np.array([one.mentions_query for one in picked], np.float64)
    facts = {
        "history size": np.full(len(picked), context.candidates.log_size),
        "has the query": has_query,
        "others have it too": has_query * context.candidates.log_mentions,
        "closeness": np.array([one.closeness for one in picked]),
        "term overlap": _best(likeness["terms"]),
        "term coverage": context.term_space.coverage(*bags),
        "same phrase": np.minimum(likeness["phrase"].sum(axis=0), BEST),
        "newness": np.array([one.newness for one in picked]),
    }
    if vectors is not None and (query := context.query_vector) is not None:
        read, common = np.array([one.vector for one in picked]), common_ground(query, vectors)
        meaning = likeness["meaning"] = cosines_apart_from(common, vectors, read) * is_other
        related = cosines_apart_from(query[:, None], vectors, read)
        mutual = np.minimum(cosines_apart_from(common, read, read), 0.5) * (1 - np.eye(len(read)))
        facts |= {
            "best match": meaning.max(axis=0),
            "breadth": lower_quartile(related),
            # Another page is like this one, and fits a group of the results too.
            "agreement": (mutual * np.maximum(_best(diffusion @ meaning), 0)).max(axis=1),
            "crowding": np.array([one.crowding for one in picked]),
            "sameness": np.array([one.sameness for one in picked]),
        }
    return Comparison(picked, likeness, facts)


def lower_quartile(values: Matrix | Vectors) -> Matrix:
    quartile: Matrix = np.sort(values, axis=0)[len(values) // 4]
    return quartile


def _best(likeness: Matrix) -> Matrix:
    best: Matrix = np.sort(likeness, axis=0)[-BEST:].mean(axis=0)
    return best
