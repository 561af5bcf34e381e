"""The published pipeline as it stands: UIH term score and site heat, fused by Borda count."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from hearth.ranking.context import Context, Entry
from hearth.ranking.site_heat import heat_at
from hearth.ranking.term_space import MAX_CHARACTERS, Matrix
from hearth.text.terms import terms
from hearth.uih.hierarchy import with_pairs

FEATURE_WEIGHTS = 0.4, 0.2, 0.2, 0.2  # depth, length, frequency, emphasis


def term_score(shares: Sequence[float]) -> float:
    """From the share of terms with the same depth, length, frequency and emphasis as this one."""
    return -sum(w * math.log2(share) for w, share in zip(FEATURE_WEIGHTS, shares, strict=True))


class TermScorer:
    """Scores a text by the terms that it shares with a hierarchy (Kim and Chan, 2005)."""

    def __init__(self, depths: Mapping[str, int]) -> None:
        self._depth_shares = _shares(depths)

    def score(self, title: str, text: str) -> float:
        emphasised = self._terms(title)
        counts = Counter(emphasised + self._terms(text))
        features = [
            self._depth_shares,
            _shares({term: term.count(" ") for term in counts}),
            _shares(counts),
            _shares({term: term in emphasised for term in counts}),
        ]
        known = (term for term in counts if term in self._depth_shares)
        return sum(term_score([shares[term] for shares in features]) for term in known)

    def _terms(self, text: str) -> list[str]:
        found = with_pairs(terms(text[:MAX_CHARACTERS]))
        return [term for term in found if " " not in term or term in self._depth_shares]


def borda_points(scores: Sequence[float]) -> Matrix:
    """N for the best of N down to 1 for the worst; ties share their points."""
    ordered = np.sort(scores)
    return (np.searchsorted(ordered, scores) + np.searchsorted(ordered, scores, "right") + 1) / 2


def classic_points(context: Context, entries: Sequence[Entry]) -> tuple[Matrix, Matrix]:
    """Each entry's points, and its personal points alone, from 0 to 1."""
    scorer = TermScorer(_admitted_depths(context))
    by_terms = borda_points([scorer.score(*_texts(entry)) for entry in entries])
    by_site = borda_points(
        [context.usual_sites.heat(e.site) + heat_at(e.site, context.rating_heat) for e in entries]
    )
    personal = borda_points((by_terms + by_site).tolist())
    points = personal + np.arange(len(entries), 0, -1)
    return points, (personal - personal.min()) / len(entries)


def _texts(entry: Entry) -> tuple[str, str]:
    if page := entry.read_page:
        return page.title, page.text
    return entry.result.title, entry.result.content


def _admitted_depths(context: Context) -> dict[str, int]:
    hierarchy = context.hierarchy
    if context.scope.admits_all:
        return hierarchy.depth
    topics = context.library.topics(hierarchy.all_page_ids())
    admitted = {page for page, topic in topics.items() if context.scope.admits(topic)}
    return {
        t: d for t, d in hierarchy.depth.items() if not admitted.isdisjoint(hierarchy.page_ids[t])
    }


def _shares(feature: Mapping[str, Hashable]) -> dict[str, float]:
    """For each term, the share of terms with the same value as it."""
    alike = Counter(feature.values())
    return {term: alike[value] / len(feature) for term, value in feature.items()}
