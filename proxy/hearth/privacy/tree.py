"""The public repository of topics, with the prior probability of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import log2

from hearth.errors import HearthError
from hearth.topics.taxonomy import ROOT, Taxonomy, lineage, parent

GENERAL = "/*"

Nodes = frozenset[str]
"""A rooted subtree: with each node, all that is above it. Empty means that there is none."""


class Tree:
    """A rooted tree in which an inner node's support is the sum over its leaves."""

    def __init__(self, leaves: Mapping[str, int]) -> None:
        self.support: Counter[str] = Counter()
        for leaf, support in leaves.items():
            if not support > 0:
                raise HearthError(f"The support of {leaf} must be above zero.")
            self.support.update(dict.fromkeys([ROOT, *lineage(leaf)], support))
        self.paths = {node: (ROOT, *lineage(node)) for node in self.support}
        self._inner = children_in(self.support).keys()

    def probability(self, node: str) -> float:
        return self.support[node] / self.support[ROOT]

    def information(self, node: str) -> float:
        """Information content (IC): the bits learned from knowing that a page is under a node."""
        return -log2(self.probability(node))

    def leaf_of(self, topic: str) -> str:
        """The leaf that holds the pages filed directly at this topic."""
        return topic + GENERAL if topic in self._inner else topic

    def spanning(self, nodes: Iterable[str]) -> Nodes:
        return frozenset(step for node in nodes for step in self.paths[node])

    def common_ancestor(self, nodes: Iterable[str]) -> str:
        return max(set.intersection(*(set(self.paths[node]) for node in nodes)), key=len)


@lru_cache(maxsize=1)
def repository(taxonomy: Taxonomy) -> Tree:
    """Every topic is equally likely. An inner one holds its own share in a general leaf."""
    return Tree(
        {path + GENERAL if taxonomy.children(path) else path: 1 for path in taxonomy.topics}
    )


def topic_of(node: str) -> str:
    return node.removesuffix(GENERAL)


def children_in(nodes: Iterable[str]) -> dict[str, list[str]]:
    """The children of each inner node, sorted so that sums over them come out the same."""
    children = defaultdict(list)
    for node in sorted(nodes):
        if node != ROOT:
            children[parent(node)].append(node)
    return dict(children)


def leaves_of(nodes: Nodes) -> list[str]:
    """The root is never a leaf: it cannot be pruned, and it names nothing."""
    return sorted(nodes - {ROOT, *map(parent, nodes)})
