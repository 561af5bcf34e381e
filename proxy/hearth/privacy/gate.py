"""The one place that decides what an engine is told beside the query.

It sees the query, the bare results, counts of unsealed pages, the settings and the ledger. It never
sees a score, a heat or a full-text rank, because sealed pages shape those.
"""

from collections.abc import Mapping

import msgspec

from hearth.config import Algorithm
from hearth.errors import StorageError
from hearth.privacy.budget import Budget
from hearth.privacy.choice import Generalised, choose
from hearth.privacy.generalise import Withheld
from hearth.privacy.preference import TopicPreference
from hearth.profile import Profile
from hearth.store import ledger, mentions
from hearth.text.terms import terms
from hearth.text.vectors import Vectors
from hearth.topics.model import LanguageModel

# A hint buys recall only, so none is spent on a topic that this share of the results is on already.
_WELL_SERVED = 0.3
_WELL_SERVED_IF_CHEAP = 0.5
_CHEAP = 0.1  # of the budget that is left; a repeat is always cheap
_PATIENCE_SECONDS = 1.0  # for another writer; a hint is not worth holding up the page
_MOST_TERMS = 4  # a longer query has said what it means


class Disclosure(msgspec.Struct, frozen=True):
    risk: float  # the share of the user's interests that this engine knows afterwards
    hint: str | None = None
    topic: str | None = None
    profile: Mapping[str, float] = {}  # in place of a hint, for an engine that reads profiles
    withheld: str | None = None  # why nothing went; completes "No hint: …"


def budget_of(profile: Profile, operator: str) -> Budget:
    told = ledger.told(profile.db, operator)
    return Budget(profile.taxonomy, profile.policy(), profile.pages_by_topic(), told)


class Gate:
    """One search's passage. Built while the engine is still answering the bare query."""

    def __init__(
        self,
        profile: Profile,
        model: LanguageModel | None,
        operator: str,
        query: str,
        topic: str | None,
    ) -> None:
        self._profile = profile
        self._model = model
        self._operator = operator
        self._query = query
        self._query_topic = topic
        self._policy = policy = profile.policy()
        self._budget = budget_of(profile, operator)
        counted = {
            filed: count
            for filed, count in profile.pages_by_topic().items()
            if not policy.is_sealed(filed) and not policy.is_muted(filed)
        }
        self._mentions = mentions.count(profile.db, terms(query), counted)

    def withhold(self, reason: str) -> Disclosure:
        return Disclosure(self._budget.risk, withheld=reason)

    def decide(self, results: Vectors | None, *, whole_profile: bool) -> Disclosure:
        """What may go out, given the first page of bare results. It is in the ledger on return."""
        profile = self._profile
        settings, model = profile.config.read().privacy, self._model
        if settings.threshold is None:
            return self.withhold("you have not chosen a privacy threshold yet")
        if settings.threshold == 0:
            return self.withhold("your threshold is 0")
        if model is None or results is None:
            return self.withhold("there is no language model to tell what is safe to say")
        if self._policy.is_sealed(self._query_topic):
            return self.withhold("the query may be on a sealed subject")
        if not model.classifier.is_readable(self._query):
            return self.withhold("Hearth cannot read the query well enough to know that it is safe")
        if len(set(terms(self._query))) > _MOST_TERMS:
            return self.withhold("the query is long enough to be clear")

        leaning = TopicPreference(
            profile.taxonomy, model.classifier, self._budget, self._mentions, results
        )
        chosen = self._choose(leaning, settings.threshold, settings.algorithm)
        if isinstance(chosen, Withheld):
            return self.withhold(chosen.value)
        return self._spend(chosen.leaves, whole_profile=whole_profile)

    def _choose(
        self, leaning: TopicPreference, threshold: float, algorithm: Algorithm
    ) -> Generalised | Withheld:
        if not leaning.preference:
            return Withheld.NO_INTEREST
        if needless := self._needless(next(iter(leaning.preference)), leaning, threshold):
            return needless
        chosen = choose(self._budget, leaning.relevance(), threshold, algorithm, leaning.preference)
        if isinstance(chosen, Withheld):
            return chosen
        # A broader topic can be well served where the interest itself was not.
        return self._needless(next(iter(chosen.leaves)), leaning, threshold) or chosen

    def _needless(self, topic: str, leaning: TopicPreference, threshold: float) -> Withheld | None:
        """The dearer a hint is, the surer it must be to help."""
        is_cheap = self._budget.charge([topic])[topic] <= _CHEAP * self._budget.left(threshold)
        if leaning.share_served(topic) >= (_WELL_SERVED_IF_CHEAP if is_cheap else _WELL_SERVED):
            return Withheld.SERVED
        return None if is_cheap or leaning.is_firm else Withheld.UNSURE

    def _spend(self, leaves: Mapping[str, float], *, whole_profile: bool) -> Disclosure:
        """Check again and charge under the write lock: another search may have spent meanwhile."""
        profile, topic = self._profile, next(iter(leaves))
        topics = list(leaves) if whole_profile else [topic]
        try:
            with profile.db.transaction(_PATIENCE_SECONDS):
                if profile.policy().marks != self._policy.marks:
                    return self.withhold("your topics changed during the search")
                budget = budget_of(profile, self._operator)
                if not budget.fits(topics, profile.config.read().privacy.threshold or 0):
                    return Disclosure(budget.risk, withheld=Withheld.OVER_BUDGET.value)
                ledger.charge(profile.db, self._operator, budget.charge(topics))
                risk = budget_of(profile, self._operator).risk
        except StorageError:
            return self.withhold("the ledger could not be written")
        if whole_profile:
            return Disclosure(risk, topic=topic, profile=leaves)
        return Disclosure(risk, profile.taxonomy.topics[topic].hint, topic)
