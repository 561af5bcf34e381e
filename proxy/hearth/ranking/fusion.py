"""Personal scores and the engine's order become one order."""

from collections.abc import Sequence

import numpy as np

from hearth.ranking.context import Context, Entry
from hearth.ranking.evidence import Evidence
from hearth.ranking.site_heat import heat_at
from hearth.ranking.wording import Matrix

LOWEST_PLACE = 3  # for the engine's first result, unless the user plainly means something else
SURE = 0.5
SAME_SUBJECT = 0.7


def personal_scores(context: Context, entries: Sequence[Entry], evidence: Evidence) -> Matrix:
    weights = context.weights
    direct = [
        weights.site_heat * heat_at(entry.site, context.site_heat)
        + weights.choices * context.choices.share(entry.key)
        for entry in entries
    ]
    return context.strength * (evidence.scores + np.array(direct))


def fuse(
    context: Context, entries: Sequence[Entry], evidence: Evidence, personal: Matrix
) -> list[int]:
    """Positions in `entries`, best first. Weak evidence gives small scores, which move little."""
    prior = -context.weights.engine * np.log1p(np.arange(len(entries)))
    order: list[int] = np.argsort(-(personal + prior), kind="stable").tolist()
    is_disliked = heat_at(entries[0].site, context.site_heat) < 0
    if order.index(0) >= LOWEST_PLACE and not (is_disliked or _means_another(evidence, order)):
        order.remove(0)
        order.insert(LOWEST_PLACE - 1, 0)
    return order


def _means_another(evidence: Evidence, order: list[int]) -> bool:
    """Whether the engine's first result is on another subject than the ones that passed it."""
    leaders = evidence.relatedness[order[:LOWEST_PLACE]].mean()
    return bool(evidence.certainty > SURE and evidence.relatedness[0] < SAME_SUBJECT * leaders)
