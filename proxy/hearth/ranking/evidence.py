"""How sure Hearth is that a read page is about what the user means now, and what follows.

Each witness gets a probability from a small logistic model. Results then score by their likeness
to the witnesses, in proportion to those probabilities. With no likely witness nothing moves.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hearth.ranking.affinity import Affinity
from hearth.ranking.context import Context, Entry
from hearth.ranking.meaning import common_ground, cosines_apart_from
from hearth.ranking.witnesses import BEST, Witness
from hearth.ranking.wording import Matrix, same_phrase


class Odds(NamedTuple):
    """What each fact about a witness adds to its log-odds."""

    base: float
    mention: float  # it holds the query's words
    terms: float  # its terms are those of some results
    closeness: float = 0  # its vector is near theirs,
    distinction: float = 0  # and near what sets a group of them apart from the rest,
    crowding: float = 0  # and not just because it is one of a crowd that is near everything
    worth: float = 0.5  # per logarithm of its worth


WITH_MEANING = Odds(-8.8, mention=2, terms=5, closeness=18, distinction=17, crowding=-14)
TERMS_ALONE = Odds(-6.5, mention=7, terms=15)
TERMS_ALONE_GAIN = 4.0  # cosines of terms are smaller than those of vectors
SAME_PHRASE = 0.3


class Evidence(NamedTuple):
    witnesses: Sequence[Witness]
    support: Matrix  # what each witness (column) gives each result (row), before diffusion
    scores: Matrix  # per result, after diffusion
    certainty: float  # from 0 to 1: that some witness is about what the user means
    breadth: float  # from 0, when they speak for one group of results, to 1, when for all alike


class _Comparison(NamedTuple):
    """Of results (rows) with witnesses (columns)."""

    log_odds: Matrix  # per witness
    likeness: Matrix
    relatedness: Matrix  # likeness that includes what all the results have in common


def weigh(
    context: Context, entries: Sequence[Entry], witnesses: Sequence[Witness], mutual: Matrix
) -> Evidence:
    """`mutual` is the likeness of the results to each other."""
    affinity = Affinity(mutual, context.weights.diffusion)
    log_odds, likeness, relatedness = _compare(context, entries, witnesses, affinity)
    chances = 1 / (1 + np.exp(-log_odds))
    shares = chances / (1 + chances.sum())  # the 1 stands for "none of them"
    support = likeness * shares
    scores = affinity.smooth(support.sum(axis=1, keepdims=True))[:, 0]
    return Evidence(witnesses, support, scores, float(shares.sum()), _breadth(relatedness @ shares))


def no_evidence(results: int) -> Evidence:
    return Evidence([], np.zeros((results, 0)), np.zeros(results), certainty=0, breadth=0)


def _compare(
    context: Context, entries: Sequence[Entry], witnesses: Sequence[Witness], affinity: Affinity
) -> _Comparison:
    weights, query = context.weights, context.query_vector
    bags = [entry.scored.bag for entry in entries], [witness.bag for witness in witnesses]
    terms = weights.terms * context.wording.likeness(*bags)
    phrases = weights.terms * SAME_PHRASE * same_phrase(*bags)
    if query is None or entries[0].scored.vector is None:
        log_odds = _log_odds(TERMS_ALONE, witnesses, terms)
        return _Comparison(log_odds, TERMS_ALONE_GAIN * terms + phrases, terms)
    results = np.array([entry.scored.vector for entry in entries])
    read = np.array([witness.vector for witness in witnesses])
    meaning = weights.meaning * cosines_apart_from(common_ground(query, results), results, read)
    distinction = WITH_MEANING.distinction * _best(affinity.smooth(meaning))
    return _Comparison(
        log_odds=_log_odds(WITH_MEANING, witnesses, terms) + distinction,
        likeness=meaning + terms + phrases,
        relatedness=cosines_apart_from(query[:, None], results, read),
    )


def _log_odds(odds: Odds, witnesses: Sequence[Witness], terms: Matrix) -> Matrix:
    own = [
        odds.mention * witness.mentions_query
        + odds.closeness * witness.closeness
        + odds.crowding * witness.crowding
        + odds.worth * np.log(witness.worth)
        for witness in witnesses
    ]
    return odds.base + np.array(own, np.float64) + odds.terms * _best(terms)


def _best(likeness: Matrix) -> Matrix:
    best: Matrix = np.sort(likeness, axis=0)[-BEST:].mean(axis=0)
    return best


def _breadth(relatedness: Matrix) -> float:
    """How related the lowest quarter of the results still is, against the best."""
    lower_quartile = np.sort(relatedness)[len(relatedness) // 4]
    return float(np.clip(lower_quartile / max(float(_best(relatedness)), 1e-9), 0, 1))
