"""What one engine has been told, and what telling it more would cost."""

from collections.abc import Iterable, Mapping
from math import fsum

from hearth.errors import HearthError
from hearth.privacy.risk import Costs, Exposure, within
from hearth.privacy.tree import repository
from hearth.topics.policy import Policy
from hearth.topics.taxonomy import ROOT, Taxonomy

INTEREST_PAGES = 3
LEAST_CHARGE = 0.25  # Risk alone would let broad hints go out almost without limit


class Budget:
    """`pages` counts the pages filed directly at each topic; `told` has each hint's charge."""

    def __init__(
        self,
        taxonomy: Taxonomy,
        policy: Policy,
        pages: Mapping[str, int],
        told: Mapping[str, float],
    ) -> None:
        self.tree = repository(taxonomy)
        self.interests: dict[str, int] = {
            topic: pages[topic]
            for topic in sorted(pages.keys() & taxonomy.topics.keys())
            if not policy.is_sealed(topic) and pages[topic] >= INTEREST_PAGES
        }
        self._policy = policy
        self.topics = taxonomy.topics
        self._told = dict(told)
        self.spent = fsum(told.values())
        lineages = self.tree.spanning(t for t in self.interests if not policy.is_muted(t))
        self.nameable = frozenset(t for t in lineages - {ROOT} if not policy.is_sealed(t))
        weights = {self._node(topic): policy.sensitivity(topic) for topic in self.interests}
        self._costs = Costs(self.tree, {leaf: weight for leaf, weight in weights.items() if weight})
        # The root reveals nothing. If it had a cost, one branch's sensitivity would make the other
        # branches cheaper.
        self._costs.waive(ROOT)
        self._known = Exposure(self._costs)
        self._known.reveal(map(self._node, sorted(self.topics.keys() & told.keys())))

    @property
    def risk(self) -> float:
        """The share of the user's interests that this engine knows."""
        return self._share(self.spent)

    def left(self, threshold: float) -> float:
        """How much of the budget is unspent."""
        return max(0.0, threshold * len(self.interests) - self.spent)

    def charge(self, topics: Iterable[str]) -> dict[str, float]:
        """What naming these topics would cost, one after another. Nothing is spent."""
        known = self._known.copy()
        return {topic: self._name(topic, known) for topic in dict.fromkeys(topics)}

    def fits(self, topics: Iterable[str], threshold: float) -> bool:
        """Whether these topics may be named, and the total with them is within the threshold."""
        topics = list(topics)
        if threshold == 0 or not self.nameable.issuperset(topics):
            return False
        return within(self._share(self.spent + fsum(self.charge(topics).values())), threshold)

    def affordable(self, threshold: float) -> list[tuple[str, float]]:
        """Each topic that could be the next hint, with its charge."""
        fitting = (topic for topic in sorted(self.nameable) if self.fits([topic], threshold))
        return [(topic, self.charge([topic])[topic]) for topic in fitting]

    def _name(self, topic: str, known: Exposure) -> float:
        if topic in self._told:
            return 0.0
        if topic not in self.topics:
            raise HearthError(f"There is no topic {topic}.")
        return max(known.reveal([self._node(topic)]), self._least_charge(topic))

    def _least_charge(self, topic: str) -> float:
        sensitivity = self._policy.sensitivity(topic)
        if not sensitivity and not self._costs[topic]:
            return 0.0
        # A disclosed parent is charged once, but its cost grows with the interests under it.
        # Without this floor, that uncharged Risk would make naming those interests cheaper.
        return max(LEAST_CHARGE, sensitivity if topic in self.interests else 0.0)

    def _node(self, topic: str) -> str:
        return self.tree.leaf_of(topic) if topic in self.interests else topic

    def _share(self, charges: float) -> float:
        return charges / len(self.interests) if self.interests else float(charges > 0)
