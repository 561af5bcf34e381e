"""The cost layer and the Risk of a subtree, after UPS (Shou, Bai, Chen and Chen, 2014)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import inf

from hearth.errors import HearthError
from hearth.privacy.tree import Nodes, Tree


def within(risk: float, threshold: float) -> bool:
    """Whether `risk ≤ threshold`, allowing for rounding error."""
    if not 0 <= threshold <= 1:
        raise HearthError("The privacy threshold must be between 0 and 1.")
    return risk <= threshold + 1e-12


class Costs:
    """What each node gives away: the sensitivities under it, each weighted by its likelihood."""

    def __init__(self, tree: Tree, sensitivity: Mapping[str, float]) -> None:
        self.tree = tree
        self._cost: dict[str, float] = defaultdict(float)
        outermost = _outermost(tree, sensitivity)
        for sensitive, weight in outermost.items():
            for node in tree.paths[sensitive]:
                self._cost[node] += weight * (tree.support[sensitive] / tree.support[node])
        self.total = sum(outermost.values())

    def __getitem__(self, node: str) -> float:
        return self._cost.get(node, 0.0)

    def waive(self, node: str) -> None:
        """Makes a node free to show, whatever lies under it."""
        self._cost[node] = 0.0

    def risk(self, nodes: Nodes) -> float:
        """The published per-query measure, from 0 to 1: Risk over the sum of sensitivities."""
        return Exposure(self).reveal(sorted(nodes)) / self.total if self.total else 0.0


class Exposure:
    """The Risk of a growing subtree. A node's is its cost or its children's sum, if greater."""

    def __init__(self, costs: Costs) -> None:
        self._costs = costs
        self._risk: dict[str, float] = {}
        self._below: dict[str, float] = {}

    def reveal(self, nodes: Iterable[str]) -> float:
        """Adds these nodes with all above them, and returns the rise in Risk at the root."""
        return sum(map(self._reveal, nodes))

    def copy(self) -> "Exposure":
        twin = Exposure(self._costs)
        twin._risk, twin._below = self._risk.copy(), self._below.copy()
        return twin

    def _reveal(self, node: str) -> float:
        rise = 0.0
        for step in reversed(self._costs.tree.paths[node]):
            self._below[step] = self._below.get(step, 0.0) + rise
            risk = max(self._costs[step], self._below[step])
            rise = risk - self._risk.get(step, 0.0)
            self._risk[step] = risk
        return rise


def _outermost(tree: Tree, sensitivity: Mapping[str, float]) -> dict[str, float]:
    """Merge nested sensitive nodes into the topmost, which takes the greatest sensitivity."""
    merged: dict[str, float] = {}
    for node, weight in sorted(sensitivity.items()):
        if not 0 < weight < inf:
            raise HearthError("The sensitivity of a sensitive topic must be a number above zero.")
        upper = next(step for step in tree.paths[node] if step in sensitivity)
        merged[upper] = max(weight, merged.get(upper, 0.0))
    return merged
