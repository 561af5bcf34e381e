"""How sure Hearth is that a read page is about what the user means now, and what follows.

Each witness gets a probability from a small logistic model. Results then score by their likeness
to the witnesses, in proportion to those probabilities. With no likely witness nothing moves.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hearth.ranking.affinity import Affinity
from hearth.ranking.context import Context, Entry
from hearth.ranking.meaning import common_ground, distinctive
from hearth.ranking.witnesses import BEST, Witness
from hearth.ranking.wording import Matrix


class Odds(NamedTuple):
    """What each fact about a witness adds to its log-odds."""

    base: float
    mention: float  # it holds the query's words
    terms: float  # its terms are those of some results
    closeness: float = 0  # its vector is near theirs,
    distinction: float = 0  # and near what sets a group of them apart from the rest,
    crowding: float = 0  # and not just because it is one of a crowd that is near everything
    worth: float = 0.5  # per logarithm of its worth


WITH_MEANING = Odds(-9.6, mention=1.8, terms=4.5, closeness=19.5, distinction=12.5, crowding=-15.5)
TERMS_ALONE = Odds(-6.5, mention=7, terms=15)
TERMS_ALONE_GAIN = 4.0  # cosines of terms are smaller than those of vectors


class Evidence(NamedTuple):
    """Matrices have a row per result and a column per witness."""

    witnesses: Sequence[Witness]
    support: Matrix  # what each witness adds to each result's score, before diffusion
    scores: Matrix  # per result, after diffusion
    relatedness: Matrix  # per result: how near the witnesses it is, common ground included
    certainty: float  # from 0 to 1


def weigh(
    context: Context, entries: Sequence[Entry], witnesses: Sequence[Witness], mutual: Matrix
) -> Evidence:
    """`mutual` is the likeness of the results to each other."""
    weights, affinity = context.weights, Affinity(mutual, context.weights.diffusion)
    bags = [entry.scored.bag for entry in entries], [witness.bag for witness in witnesses]
    terms = weights.terms * context.wording.likeness(*bags)
    if context.query_vector is None or entries[0].scored.vector is None:
        odds = _log_odds(TERMS_ALONE, witnesses, terms)
        likeness, closeness = TERMS_ALONE_GAIN * terms, terms
    else:
        results = np.array([entry.scored.vector for entry in entries])
        read = np.array([witness.vector for witness in witnesses])
        common = common_ground(context.query_vector, results)
        closeness = results @ read.T
        meaning = weights.meaning * distinctive(results, common) @ distinctive(read, common).T
        odds = _log_odds(WITH_MEANING, witnesses, terms)
        odds += WITH_MEANING.closeness * _best(closeness)
        odds += WITH_MEANING.distinction * _best(affinity.smooth(meaning))
        likeness = meaning + terms
    chances = 1 / (1 + np.exp(-odds))
    shares = chances / (1 + chances.sum())  # the 1 stands for "none of them"
    support = likeness * shares
    scores = affinity.smooth(support.sum(axis=1, keepdims=True))[:, 0]
    return Evidence(witnesses, support, scores, closeness @ shares, float(shares.sum()))


def no_evidence(results: int) -> Evidence:
    return Evidence([], np.zeros((results, 0)), np.zeros(results), np.zeros(results), 0)


def _log_odds(odds: Odds, witnesses: Sequence[Witness], terms: Matrix) -> Matrix:
    own = [
        odds.mention * witness.mentions_query
        + odds.crowding * witness.crowding
        + odds.worth * np.log(witness.worth)
        for witness in witnesses
    ]
    return odds.base + np.array(own) + odds.terms * _best(terms)


def _best(likeness: Matrix) -> Matrix:
    best: Matrix = np.sort(likeness, axis=0)[-BEST:].mean(axis=0)
    return best
