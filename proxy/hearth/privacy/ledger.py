"""The gate's only access to the profile: one engine's ledger, and counts of unsealed pages."""

from collections.abc import Sequence

from hearth.errors import StorageError
from hearth.privacy.budget import Budget
from hearth.privacy.gate import Gate, NotSpent
from hearth.privacy.generalise import Withheld
from hearth.privacy.preference import UnsealedCounts
from hearth.profile import Profile
from hearth.store import ledger, pages
from hearth.text.terms import terms
from hearth.topics import Policy
from hearth.topics.model import LanguageModel

_PATIENCE_SECONDS = 1.0  # for another writer; a hint is not worth holding up the page


def open_gate(
    profile: Profile, model: LanguageModel | None, operator: str, query: str, topic: str | None
) -> Gate:
    """The gate for one search. It is built while the engine is still answering the bare query."""
    policy = profile.policy()
    return Gate(
        query=query,
        query_is_sealed=policy.is_sealed(topic),
        counts=_unsealed_counts(profile, policy, query),
        settings=profile.config.read().privacy,
        ledger=StoredLedger(profile, operator, policy),
        model=model,
    )


def budget_of(profile: Profile, operator: str) -> Budget:
    told = ledger.told(profile.db, operator)
    return Budget(profile.taxonomy, profile.policy(), profile.pages_by_topic(), told)


class StoredLedger:
    def __init__(self, profile: Profile, operator: str, policy: Policy) -> None:
        self._profile, self._operator, self._marks = profile, operator, policy.marks
        self.budget = budget_of(profile, operator)

    def spend(self, topics: Sequence[str]) -> None:
        """Checks again under the write lock, as another search may have spent meanwhile."""
        profile = self._profile
        try:
            with profile.db.transaction(_PATIENCE_SECONDS):
                if profile.policy().marks != self._marks:
                    raise NotSpent("your topics changed during the search")
                self.budget = budget_of(profile, self._operator)
                if not self.budget.fits(topics, profile.config.read().privacy.threshold or 0):
                    raise NotSpent(Withheld.OVER_BUDGET.value)
                ledger.charge(profile.db, self._operator, self.budget.charge(topics))
                after = budget_of(profile, self._operator)
        except StorageError:
            raise NotSpent("the ledger could not be written") from None
        self.budget = after


def _unsealed_counts(profile: Profile, policy: Policy, query: str) -> UnsealedCounts:
    counted = {
        topic: count
        for topic, count in profile.pages_by_topic().items()
        if not policy.is_sealed(topic) and not policy.is_muted(topic)
    }
    asked = terms(query)
    return UnsealedCounts(
        pages=counted,
        mentioning=pages.count_containing(profile.db, asked, counted),
        in_title=pages.count_containing(profile.db, asked, counted, title_only=True),
        filed_by=pages.oldest_model(profile.db, counted),
    )
