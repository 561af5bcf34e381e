"""Chooses the topics that an engine may be told about a query, by generalising the profile."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import fsum

from hearth.config import Algorithm
from hearth.privacy.budget import Budget
from hearth.privacy.generalise import (
    QueryProfile,
    Withheld,
    greedy_dp,
    greedy_il,
    is_clearer,
    positive,
    refill,
    seed_profile,
)
from hearth.privacy.tree import Nodes, leaves_of, topic_of

PRUNERS = {"greedy-il": greedy_il, "greedy-dp": greedy_dp}
SEED_INTERESTS = 20  # a common word touches hundreds, and GreedyDP's time is cubic in them


@dataclass(frozen=True)
class Generalised:
    """Taxonomy topics with their probability mass, heaviest first.

    The first fits the budget alone, and all fit when charged in this order. The masses sum to 1
    without the shadow nodes, whose weight would hint at what was pruned.
    """

    leaves: dict[str, float]


def choose(
    budget: Budget,
    relevance: Mapping[str, float],
    threshold: float,
    algorithm: Algorithm,
    preference: Mapping[str, float] | None = None,
) -> Generalised | Withheld:
    """`relevance` weighs the query's topics; `preference` stands in for the page counts."""
    tree = budget.tree
    relevant = {t: weight for t, weight in positive(relevance).items() if t and t in tree.paths}
    query = QueryProfile(tree, {tree.leaf_of(topic): weight for topic, weight in relevant.items()})
    seed = seed_profile(query, _support(budget, relevant, preference))
    if isinstance(seed, Withheld):
        return seed

    def fits(nodes: Nodes) -> bool:
        return budget.fits(map(topic_of, _heaviest_first(seed, nodes)), threshold)

    leaves = _heaviest_first(seed, refill(seed, PRUNERS[algorithm](seed, fits), fits))
    if not leaves:
        return Withheld.OVER_BUDGET
    # Shadow nodes are never sent, so the gain is measured for the hint, not the pruned tree.
    if not is_clearer(tree.information(leaves[0]) / seed.expected_information, query):
        return Withheld.NO_GAIN
    shown = fsum(seed.mass[leaf] for leaf in leaves)
    return Generalised({topic_of(leaf): seed.mass[leaf] / shown for leaf in leaves})


def _support(
    budget: Budget, relevant: Mapping[str, float], preference: Mapping[str, float] | None
) -> dict[str, float]:
    """The strongest relevant topics, by leaf. A preference counts only where one may be named."""
    source = budget.interests if preference is None else preference
    weights = positive({t: source.get(t, 0) for t in sorted(budget.nameable) if t in relevant})
    strongest = sorted(weights, key=lambda topic: -weights[topic] * relevant[topic])
    return {budget.tree.leaf_of(topic): weights[topic] for topic in strongest[:SEED_INTERESTS]}


def _heaviest_first(seed: QueryProfile, nodes: Nodes) -> list[str]:
    return sorted(leaves_of(nodes), key=lambda leaf: -seed.mass[leaf])
