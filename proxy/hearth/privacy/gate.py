"""The one place that decides what an engine is told beside the query.

It sees the query, the bare results, counts of unsealed pages, the settings and the ledger. It never
sees a score, a heat or a full-text rank, because sealed pages shape those.
"""

from collections import Counter
from collections.abc import Mapping

import msgspec

from hearth.errors import StorageError
from hearth.privacy.budget import Budget
from hearth.privacy.choice import choose
from hearth.privacy.generalise import Withheld
from hearth.profile import Profile
from hearth.store import ledger, pages
from hearth.text.terms import terms
from hearth.text.vectors import Vectors

# A hint buys recall only, so none is spent on a topic that this share of the results is on already.
_WELL_SERVED = 0.3


class Disclosure(msgspec.Struct, frozen=True):
    risk: float  # the share of the user's interests that this engine knows afterwards
    hint: str | None = None
    topic: str | None = None
    profile: Mapping[str, float] = {}  # in place of a hint, for an engine that reads profiles
    withheld: str | None = None  # why nothing went


def budget_of(profile: Profile, operator: str) -> Budget:
    told = ledger.told(profile.db, operator)
    return Budget(profile.taxonomy, profile.policy(), profile.pages_by_topic(), told)


class Gate:
    """One search's passage. Built while the engine is still answering the bare query."""

    def __init__(self, profile: Profile, operator: str, query: str, topic: str | None) -> None:
        self._profile = profile
        self._operator = operator
        self._query = query
        self._query_topic = topic
        self._budget = budget_of(profile, operator)
        self._read = pages.count_containing(profile.db, terms(query), self._budget.interests)

    def withhold(self, reason: str) -> Disclosure:
        return Disclosure(self._budget.risk, withheld=reason)

    def decide(self, results: Vectors | None, *, whole_profile: bool) -> Disclosure:
        """What may go out, given the first page of bare results. It is in the ledger on return."""
        settings, reader = self._profile.config.read().privacy, self._profile.reader
        if settings.threshold is None:
            return self.withhold("you have not chosen a privacy threshold yet")
        if settings.threshold == 0:
            return self.withhold("your threshold is 0")
        if reader is None or results is None:
            return self.withhold("there is no language model to tell what is safe to say")
        if self._profile.policy().is_sealed(self._query_topic):
            return self.withhold("the query is on a sealed subject")
        if not reader.classifier.is_readable(self._query):
            return self.withhold("Hearth cannot read the query well enough to know that it is safe")

        closest = reader.classifier.scores(results).argmax(axis=1)
        served = Counter(reader.classifier.paths[index] for index in closest)
        chosen = choose(
            self._budget, served + self._read, settings.threshold, settings.algorithm, self._read
        )
        if isinstance(chosen, Withheld):
            return self.withhold(chosen.value)
        heaviest = next(iter(chosen.leaves))
        if served[heaviest] >= _WELL_SERVED * len(results):
            return self.withhold("the results already cover your interest")
        return self._spend(chosen.leaves if whole_profile else {heaviest: 1.0}, whole_profile)

    def _spend(self, topics: Mapping[str, float], whole_profile: bool) -> Disclosure:
        """Check again and charge under the write lock: another search may have spent meanwhile."""
        profile = self._profile
        try:
            with profile.db.transaction():
                budget = budget_of(profile, self._operator)
                threshold = profile.config.read().privacy.threshold or 0
                if not budget.fits(topics, threshold) or profile.policy().is_sealed(
                    self._query_topic
                ):
                    return self.withhold(Withheld.OVER_BUDGET.value)
                ledger.charge(profile.db, self._operator, budget.charge(topics))
                risk = budget_of(profile, self._operator).risk
        except StorageError:
            return self.withhold("the ledger could not be written")
        topic = next(iter(topics))
        if whole_profile:
            return Disclosure(risk, topic=topic, profile=topics)
        return Disclosure(risk, profile.taxonomy.topics[topic].hint, topic)
