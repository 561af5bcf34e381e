"""Personal scores and the engine's order become one order."""

from collections.abc import Sequence

import numpy as np

from hearth.ranking.context import Context, Entry
from hearth.ranking.evidence import Evidence, lower_quartile
from hearth.ranking.site_heat import heat_at
from hearth.ranking.witnesses import familiarity
from hearth.ranking.wording import Matrix
from hearth.text.terms import words

SURE = 0.5  # certainty
COLD = -0.1  # a site that the user rated badly, more than a neighbour of one
FAMILIAR = 0.4  # the user has read much that is like it
LEAST_SAY = 0.05  # of the user's reading, at the top of either of these ranges:
ONE_SUBJECT = 0.45, 0.65  # breadth; the query has no other sense to choose between
AT_HOME = 0.29, 0.385  # familiarity with most of the engine's top ten


def personal_scores(context: Context, entries: Sequence[Entry], evidence: Evidence) -> Matrix:
    weights = context.weights
    direct = [
        weights.site_heat * heat_at(entry.site, context.site_heat)
        + weights.choices * context.choices.share(entry.key)
        for entry in entries
    ]
    from_reading = _say(context, entries, evidence) * evidence.scores
    return context.strength * (from_reading + np.array(direct, np.float64))


def _say(context: Context, entries: Sequence[Entry], evidence: Evidence) -> float:
    """Reading picks the subject. Among results on the user's subject, the engine knows best."""
    at_home = lower_quartile(_familiarity(context, entries[:10]))
    limits = (evidence.breadth, ONE_SUBJECT), (at_home, AT_HOME)
    return min(float(np.interp(value, span, (1, LEAST_SAY))) for value, span in limits)


def fuse(
    context: Context, entries: Sequence[Entry], evidence: Evidence, personal: Matrix
) -> list[int]:
    """Positions in `entries`, best first. Weak evidence gives small scores, which move little."""
    prior = -context.weights.engine * np.log(2 + np.arange(len(entries)))
    order: list[int] = np.argsort(-(personal + prior), kind="stable").tolist()
    floor = _lowest_place(context, entries[0], evidence)
    if floor is not None and order.index(0) >= floor:
        order.remove(0)
        order.insert(floor - 1, 0)
    return order


def _lowest_place(context: Context, first: Entry, evidence: Evidence) -> int | None:
    """How far the engine's first result may fall: freely only if the user means something else."""
    heat = heat_at(first.site, context.site_heat)
    if heat < COLD:
        return None
    if _is_way_to(first.site, context.query, is_known=heat > 0):
        return 1
    means_another = evidence.shares.sum() > SURE and evidence.breadth < ONE_SUBJECT[0]
    return None if means_another and _familiarity(context, [first])[0] < FAMILIAR else 3


def _familiarity(context: Context, entries: Sequence[Entry]) -> Matrix:
    if entries[0].scored.vector is None:
        return np.zeros(len(entries))
    vectors = np.array([entry.scored.vector for entry in entries])
    return familiarity(vectors @ context.shelf.vectors.T).astype(np.float64)


def _is_way_to(site: str, query: str, *, is_known: bool) -> bool:
    """The query is the site's address, or the name of a site that the user goes to."""
    typed = "".join(words(query)).removeprefix("www")
    labels = site.replace("-", "").split(".")
    return typed == "".join(labels) or (is_known and typed in labels[:-1])
