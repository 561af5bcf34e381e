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
from hearth.ranking.witnesses import BEST, EvidencePage
from hearth.ranking.wording import Matrix, kinship, same_phrase

# What each fact about a witness adds to its log-odds.
WITH_MEANING = {
    "base": -1.3,
    "rivals": -0.9,  # the more pages there are, the more of them fit by chance
    "worth": 0.5,
    "mention": 2.9,  # it holds the query's words
    "closeness": 24,  # its vector is near those of some results,
    "distinction": 24,  # and near what sets a group of them apart from the rest,
    "crowding": -19,  # and not just as one of a crowd that is near everything
    "sameness": -6.5,  # or one of several copies
    "coverage": 4.2,  # its terms recur across the results,
    "overlap": -16,  # rather than in one or two, as the boilerplate of a site does
    "kinship": 7,  # it draws on the same UIH clusters as some results
}
TERMS_ALONE = {"base": -6.5, "worth": 0.5, "mention": 7, "overlap": 15, "kinship": 2}

TERMS_ALONE_GAIN = 4.0  # cosines of terms are smaller than those of vectors
SAME_PHRASE = 0.3
SAME_CLUSTER = 0.15  # terms of one cluster match faintly, as “prey” does “habitat”
_FEW_PAGES = 20  # below this, a smaller history is hardly a surer one


class Evidence(NamedTuple):
    witnesses: Sequence[EvidencePage]
    shares: Matrix  # per witness; their sum is the certainty that one is what the user means
    support: Matrix  # what each witness (column) gives each result (row), before diffusion
    scores: Matrix  # per result, after diffusion
    breadth: float  # from 0, when they speak for one group of results, to 1, when for all alike


class _Comparison(NamedTuple):
    """Of results (rows) with witnesses (columns)."""

    log_odds: Matrix  # per witness
    likeness: Matrix
    relatedness: Matrix  # likeness that includes what all the results have in common


def weigh(
    context: Context, entries: Sequence[Entry], witnesses: Sequence[EvidencePage], mutual: Matrix
) -> Evidence:
    """`mutual` is the likeness of the results to each other."""
    affinity = Affinity(mutual, context.weights.diffusion)
    log_odds, likeness, relatedness = _compare(context, entries, witnesses, affinity)
    chances = 1 / (1 + np.exp(-log_odds))
    shares = chances / (1 + chances.sum())  # the 1 stands for "none of them"
    support = likeness * shares
    # Degrees of unlikeness say nothing, so those results keep the engine's order.
    scores = np.maximum(affinity.smooth(support.sum(axis=1, keepdims=True))[:, 0], 0)
    return Evidence(witnesses, shares, support, scores, _breadth(relatedness @ shares))


def no_evidence(results: int) -> Evidence:
    return Evidence([], np.zeros(0), np.zeros((results, 0)), np.zeros(results), breadth=0)


def _compare(
    context: Context,
    entries: Sequence[Entry],
    witnesses: Sequence[EvidencePage],
    affinity: Affinity,
) -> _Comparison:
    weights, wording, query = context.weights, context.wording, context.query_vector
    bags = [entry.scored.bag for entry in entries], [witness.bag for witness in witnesses]
    overlap = weights.terms * wording.likeness(*bags)
    kin = weights.terms * weights.clusters * kinship(*bags)
    terms, phrases = overlap + SAME_CLUSTER * kin, weights.terms * same_phrase(*bags)
    facts = _own_facts(witnesses, len(context.shelf.ids)) | {
        "overlap": _best(overlap),
        "kinship": _best(kin),
        "coverage": weights.terms * wording.coverage(*bags),
    }
    if query is None or entries[0].scored.vector is None:
        likeness = TERMS_ALONE_GAIN * terms + SAME_PHRASE * phrases
        return _Comparison(_log_odds(TERMS_ALONE, facts), likeness, terms)
    results = np.array([entry.scored.vector for entry in entries])
    read = np.array([witness.vector for witness in witnesses])
    meaning = weights.meaning * cosines_apart_from(common_ground(query, results), results, read)
    return _Comparison(
        log_odds=_log_odds(WITH_MEANING, facts | {"distinction": _best(affinity.smooth(meaning))}),
        likeness=meaning + terms + SAME_PHRASE * phrases,
        relatedness=cosines_apart_from(query[:, None], results, read),
    )


def _own_facts(witnesses: Sequence[EvidencePage], rivals: int) -> dict[str, Matrix]:
    return {
        "base": np.ones(len(witnesses)),
        "rivals": np.full(len(witnesses), np.log(_FEW_PAGES + rivals)),
        "worth": np.log([witness.worth for witness in witnesses]),
        "mention": np.array([witness.mentions_query for witness in witnesses], np.float64),
        "closeness": np.array([witness.closeness for witness in witnesses]),
        "crowding": np.array([witness.crowding for witness in witnesses]),
        "sameness": np.array([witness.sameness for witness in witnesses]),
    }


def _log_odds(model: dict[str, float], facts: dict[str, Matrix]) -> Matrix:
    total: Matrix = np.sum([weight * facts[name] for name, weight in model.items()], axis=0)
    return total


def _best(likeness: Matrix) -> Matrix:
    best: Matrix = np.sort(likeness, axis=0)[-BEST:].mean(axis=0)
    return best


def _breadth(relatedness: Matrix) -> float:
    """How related the lowest quarter of the results still is, against the best."""
    best = max(float(_best(relatedness)), 1e-9)
    return float(np.clip(lower_quartile(relatedness) / best, 0, 1))


def lower_quartile(values: Matrix) -> float:
    return float(np.sort(values)[len(values) // 4])
