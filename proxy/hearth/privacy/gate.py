"""The one place that decides what an engine is told beside the query.

It sees the query, the bare results, counts of unsealed pages, the settings and the ledger. It never
sees a score, a heat or a full-text rank, because sealed pages shape those.
"""

from collections.abc import Mapping, Sequence
from typing import Protocol

import msgspec

from hearth.config import Algorithm, Privacy
from hearth.engines import Result
from hearth.privacy.budget import Budget
from hearth.privacy.choice import Generalised, choose
from hearth.privacy.clarity import is_clear
from hearth.privacy.generalise import Withheld
from hearth.privacy.preference import TopicPreference, UnsealedCounts
from hearth.text.terms import ENGLISH, terms
from hearth.text.vectors import Vectors
from hearth.topics.model import LanguageModel

# A hint only improves recall, so none is sent if this share of the results is on its topic.
_WELL_SERVED = 0.3
_WELL_SERVED_IF_CHEAP = 0.5
_ONE_FIELD = 0.7  # with this share in the topic's top branch, the query has only one sense
_CHEAP = 0.1  # as a share of the unspent budget; repeating a hint is always cheap


class Disclosure(msgspec.Struct, frozen=True):
    risk: float  # the share of the user's interests that this engine knows afterwards
    hint: str | None = None
    topic: str | None = None
    profile: Mapping[str, float] = {}  # in place of a hint, for an engine that reads profiles
    withheld: str | None = None  # why nothing went; completes "No hint: …"


class NotSpent(Exception):
    """The ledger refused the charge. The message completes "No hint: …"."""


class Ledger(Protocol):
    """What one engine has been told."""

    budget: Budget

    def spend(self, topics: Sequence[str]) -> None:
        """Record the topics' charges and update `budget`, or raise NotSpent."""


class Gate:
    """Decides for one search. Its arguments are all that can influence what is sent."""

    def __init__(
        self,
        *,
        query: str,
        query_is_sealed: bool,
        counts: UnsealedCounts,
        settings: Privacy,
        ledger: Ledger,
        model: LanguageModel | None,
    ) -> None:
        self._query, self._query_is_sealed = query, query_is_sealed
        self._counts, self._settings, self._ledger, self._model = counts, settings, ledger, model

    def withhold(self, reason: str) -> Disclosure:
        return Disclosure(self._budget.risk, withheld=reason)

    def decide(
        self,
        results: Sequence[Result],
        vectors: Vectors | None,
        *,
        whole_profile: bool,
        language: str | None = None,
    ) -> Disclosure:
        """Decide what to send, given the first page of unhinted results, and charge the ledger.

        `language` is the one that the engine was asked for, if any.
        """
        settings, model = self._settings, self._model
        if settings.threshold is None:
            return self.withhold("you have not chosen a privacy threshold yet")
        if settings.threshold == 0:
            return self.withhold("your threshold is 0")
        is_english = model is None or self._is_english(model, results, language)
        if self._query_is_sealed and is_english:  # what cannot be read counts as sealed too
            return self.withhold("the query may be on a sealed subject")
        if is_clear(self._query, results):
            return self.withhold(Withheld.ALREADY_CLEAR.value)
        if not is_english:
            return self.withhold("hints are in English, and Hearth is not sure that this search is")
        if model is None or vectors is None:
            return self.withhold("there is no language model that can read the results")

        if self._counts.filed_by not in (None, model.version):  # this one may seal more of them
            return self.withhold("your pages have yet to be filed again after an upgrade")
        preferred = TopicPreference(model.classifier, self._budget, self._counts, vectors)
        chosen = self._choose(preferred, settings.threshold, settings.algorithm)
        if isinstance(chosen, Withheld):
            return self.withhold(chosen.value)
        return self._spend(chosen.leaves, whole_profile=whole_profile)

    @property
    def _budget(self) -> Budget:
        return self._ledger.budget

    def _is_english(
        self, model: LanguageModel, results: Sequence[Result], language: str | None
    ) -> bool:
        if language and language.partition("-")[0] != ENGLISH:
            return False
        texts = [f"{result.title} {result.content}" for result in results]
        return model.encoder.languages.is_english_search(self._query, texts)

    def _choose(
        self, preferred: TopicPreference, threshold: float, algorithm: Algorithm
    ) -> Generalised | Withheld:
        if not preferred.weights:
            return Withheld.NO_INTEREST
        if needless := self._needless(next(iter(preferred.weights)), preferred, threshold):
            return needless
        chosen = choose(
            self._budget, preferred.relevance(), threshold, algorithm, preferred.weights
        )
        if isinstance(chosen, Withheld):
            return chosen
        # A broader topic can be well served where the interest itself was not.
        return self._needless(next(iter(chosen.leaves)), preferred, threshold) or chosen

    def _needless(
        self, topic: str, preferred: TopicPreference, threshold: float
    ) -> Withheld | None:
        """Why this hint is not worth its cost, if so. An expensive one needs more evidence."""
        if not set(terms(self._query)).isdisjoint(terms(self._budget.topics[topic].hint)):
            return Withheld.REPEATS
        is_cheap = self._budget.charge([topic])[topic] <= _CHEAP * self._budget.left(threshold)
        if preferred.share_served(topic) >= (_WELL_SERVED_IF_CHEAP if is_cheap else _WELL_SERVED):
            return Withheld.SERVED
        if preferred.share_in_branch(topic) >= _ONE_FIELD:
            return Withheld.ALREADY_CLEAR
        return None if is_cheap or preferred.is_firm else Withheld.UNSURE

    def _spend(self, leaves: Mapping[str, float], *, whole_profile: bool) -> Disclosure:
        topic = next(iter(leaves))
        try:
            self._ledger.spend(list(leaves) if whole_profile else [topic])
        except NotSpent as refusal:
            return self.withhold(str(refusal))
        if whole_profile:
            return Disclosure(self._budget.risk, topic=topic, profile=leaves)
        return Disclosure(self._budget.risk, self._budget.topics[topic].hint, topic)
