"""Profile generalisation, after UPS (Shou, Bai, Chen and Chen, 2014).

The task: of the rooted subtrees of a seed profile that fit a constraint, find the one with the
most discriminating power (DP). The constraint is any predicate, such as a bound on risk.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Set
from enum import Enum
from heapq import heappop, heappush
from math import fsum, inf, log2
from typing import NamedTuple

from hearth.errors import HearthError
from hearth.privacy.tree import Nodes, Tree, children_in, leaves_of
from hearth.topics.taxonomy import ROOT, parent

Fits = Callable[[Nodes], bool]

CLEAR = 0.82  # the published μ: a query with this much DP needs no profile
DIGITS = 11  # scores that agree this far are tied, and the first path in the alphabet wins


class Withheld(Enum):
    """The reasons for sending no hint."""

    NO_INTEREST = "none of your interests fits this query"
    ALREADY_CLEAR = "the query is already clear"
    OVER_BUDGET = "nothing fits your privacy budget"
    NO_GAIN = "a hint would not make the query clearer"
    SERVED = "the results already cover your interest"
    REPEATS = "the hint would only repeat the query"
    UNSURE = "your history says too little about this query to spend budget on it"


class Cell(NamedTuple):
    """The mass and prior of a leaf, or of an inner node's shadow (its pruned children)."""

    mass: float
    prior: float

    @property
    def granularity(self) -> float:
        return self.mass * log2(self.mass / self.prior) if self.mass else 0.0


class QueryProfile:
    """A distribution over topics, none of which is under another, with measures of its subtrees.

    Built from relevances, it is the query as the engine sees it. Built from the user's preferences,
    it is the seed profile.
    """

    def __init__(self, tree: Tree, weights: Mapping[str, float]) -> None:
        self.tree = tree
        total = fsum(weights.values())
        self._own = {topic: weight / total for topic, weight in sorted(weights.items())}
        self.mass: dict[str, float] = defaultdict(float)
        for topic, share in self._own.items():
            for node in tree.paths[topic]:
                self.mass[node] += share
        self.nodes: Nodes = frozenset(self.mass)
        self.children = children_in(self.nodes)
        self.expected_information = fsum(p * tree.information(t) for t, p in self._own.items())

    def cell(self, node: str, shown: Container[str]) -> Cell:
        # Adding up the hidden mass, not subtracting the shown, leaves an empty shadow at exactly 0.
        mass, support = self._own.get(node, 0.0), self.tree.support[node]
        for child in self.children.get(node, ()):
            if child in shown:
                support -= self.tree.support[child]
            else:
                mass += self.mass[child]
        return Cell(mass, support / self.tree.support[ROOT])

    def cells(self, nodes: Nodes) -> dict[str, Cell]:
        return {node: cell for node in nodes if (cell := self.cell(node, nodes)).mass}

    def power(self, nodes: Nodes | None = None) -> float:
        """The DP of a subtree, or of the whole: granularity plus similarity, scaled to 0..1."""
        cells = self.cells(self.nodes if nodes is None else nodes)
        granularity = fsum(cell.granularity for cell in cells.values())
        similarity = self.tree.information(self.tree.common_ancestor(cells))
        return (granularity + similarity) / (2 * self.expected_information)

    def gain(self, node: str, shown: Set[str]) -> float:
        """The granularity won by showing a hidden node, with the path down to it."""
        path = self.tree.paths[node]
        grown = {*shown, *path}
        after = sum(self.cell(step, grown).granularity for step in path)
        return after - sum(self.cell(step, shown).granularity for step in path if step in shown)

    def loss(self, leaf: str, shadow: Cell) -> float:
        """Information loss (IL): the granularity lost by merging a leaf into a shadow."""
        own = Cell(self.mass[leaf], self.tree.probability(leaf))
        merged = Cell(own.mass + shadow.mass, own.prior + shadow.prior)
        return own.granularity + shadow.granularity - merged.granularity


def positive(weights: Mapping[str, float]) -> dict[str, float]:
    if not all(0 <= weight < inf for weight in weights.values()):
        raise HearthError("The weight of a topic must be a number, zero or above.")
    return {topic: weight for topic, weight in weights.items() if weight}


def seed_profile(query: QueryProfile, support: Mapping[str, float]) -> QueryProfile | Withheld:
    """The online decision: the user's preferences among the query's topics, if they can help."""
    preferred = positive({topic: support.get(topic, 0) for topic in leaves_of(query.nodes)})
    if not preferred:
        return Withheld.NO_INTEREST
    if not query.expected_information or query.power() >= CLEAR:
        return Withheld.ALREADY_CLEAR
    seed = QueryProfile(query.tree, preferred)
    return seed if is_clearer(seed.power(), query) else Withheld.NO_GAIN


def is_clearer(power: float, query: QueryProfile) -> bool:
    """Whether a profile with this DP has any utility."""
    return round(power - query.power(), DIGITS) > 0


def greedy_dp(seed: QueryProfile, fits: Fits) -> Nodes:
    """Prunes the leaf that leaves the most DP, down to the root; the best tree that fits wins."""
    trees = [seed.nodes]
    while leaves := leaves_of(trees[-1]):
        pruned = (trees[-1] - {leaf} for leaf in leaves)
        trees.append(max(pruned, key=lambda nodes: round(seed.power(nodes), DIGITS)))
    return max(
        filter(fits, trees), key=lambda nodes: round(seed.power(nodes), DIGITS), default=frozenset()
    )


def greedy_il(seed: QueryProfile, fits: Fits) -> Nodes:
    """Prunes the leaf that loses least until the tree fits. DP only falls, so it can stop there."""
    return next(filter(fits, _prunings(seed)), frozenset())


def refill(seed: QueryProfile, nodes: Nodes, fits: Fits) -> Nodes:
    """Restores pruned nodes that still fit, greatest gain first.

    It adds whole paths, because a topic that was disclosed before is free while its parent is not.
    """
    hidden = sorted(seed.nodes - nodes)
    while hidden:
        gains = {node: round(seed.gain(node, nodes), DIGITS) for node in hidden}
        for node in sorted(hidden, key=lambda node: -gains[node]):
            hidden.remove(node)
            if fits(grown := nodes.union(seed.tree.paths[node])):
                nodes = grown
                break
        hidden = [node for node in hidden if node not in nodes]
    return nodes


def _prunings(seed: QueryProfile) -> Iterator[Nodes]:
    """The seed, then ever smaller trees. A removal changes only the losses of its siblings."""
    shown = set(seed.nodes)
    losses: dict[str, float] = {}
    queue: list[tuple[float, str]] = []

    def enqueue_leaves_under(node: str) -> None:
        shadow = seed.cell(node, shown)
        for child in seed.children[node]:
            if child in shown and shown.isdisjoint(seed.children.get(child, ())):
                losses[child] = round(seed.loss(child, shadow), DIGITS)
                heappush(queue, (losses[child], child))

    for node in seed.children:
        enqueue_leaves_under(node)
    yield seed.nodes
    while queue:
        loss, leaf = heappop(queue)
        if leaf not in shown or loss != losses[leaf]:
            continue  # superseded by a later entry
        shown.remove(leaf)
        yield frozenset(shown)
        above = parent(leaf)
        is_bare = above != ROOT and shown.isdisjoint(seed.children[above])
        enqueue_leaves_under(parent(above) if is_bare else above)
