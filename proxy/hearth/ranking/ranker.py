"""The way in to ranking: one long-lived object for a profile, shared by all threads."""

import threading
from collections import Counter
from typing import NamedTuple

from hearth.profile import Profile
from hearth.ranking.choices import Choices
from hearth.ranking.context import Context
from hearth.ranking.memory import Memory
from hearth.ranking.scope import Scope
from hearth.ranking.scoring import Scoring
from hearth.ranking.site_heat import main_topic, query_sources
from hearth.ranking.uih import Cluster, readable_clusters
from hearth.ranking.weights import Weights
from hearth.ranking.wording import Wording
from hearth.store import graph, library
from hearth.store.graph import Choice
from hearth.text.terms import terms
from hearth.topics import Policy

MENTIONS = 200
HOTTEST_SITES = 20


class SiteHeat(NamedTuple):
    site: str
    heat: float
    topic: str | None  # where its pages are mostly filed


class _Past(NamedTuple):
    """What the history holds on one query, within a scope."""

    mentions: list[int]
    choices: list[Choice]
    site_heat: dict[str, float]


class Ranker:
    def __init__(self, profile: Profile, weights: Weights = Weights()) -> None:  # noqa: B008
        self._profile, self._weights = profile, weights
        self._lock = threading.Lock()
        self._memory: Memory | None = None
        self._maintained = -1

    def refresh(self) -> None:
        """Bring what is held in memory up to the store."""
        self._current()

    def maintain(self) -> None:
        """Recompute the interest hierarchy and the site graph, if the history has outgrown them."""
        memory = self._current()
        if (revision := memory.revision) != self._maintained:
            memory.renew()
            self._maintained = revision
            self.refresh()

    def clusters(self) -> list[Cluster]:
        """The interest hierarchy. It holds sealed subjects too: mind each cluster's `topics`."""
        memory = self._current()
        hierarchy = memory.hierarchy
        return readable_clusters(hierarchy, memory.library.topics(hierarchy.all_page_ids()))

    def begin(
        self,
        query: str,
        *,
        policy: Policy,
        query_is_sealed: bool,
        only: str | None = None,
        without: str | None = None,
        strength: float = 1.0,
    ) -> Scoring:
        """Start on a search, as if the history held `only` one subtree, or were `without` one."""
        memory, scope = self._current(), Scope(policy, query_is_sealed, only, without)
        past, reader = self._past(memory, query, scope), self._profile.reader
        vector = reader.encoder.encode_one(query) if reader and self._weights.meaning else None
        admits = None if scope.admits_all else scope.admits
        context = Context(
            db=self._profile.db,
            library=memory.library,
            hierarchy=memory.hierarchy,
            weights=self._weights,
            scope=scope,
            is_classic=self._profile.config.read().ranking.method == "classic",
            strength=strength,
            query=query,
            query_vector=vector,
            shelf=memory.library.shelf(vector, past.mentions, admits),
            wording=Wording(memory.hierarchy, query),
            site_heat=past.site_heat,
            choices=Choices(query, past.choices),
            chosen_sites={choice.site for choice in past.choices if _may_name(scope, choice)},
        )
        return Scoring(context)

    def site_heat(self, query: str) -> list[SiteHeat]:
        """The user's sites that a query warms most, hottest first.

        A site that was only linked to is left out: nothing says whether its subject is sealed.
        """
        policy = self._profile.policy()
        heat = Counter(self._past(self._current(), query, Scope(policy, False)).site_heat)
        return [
            SiteHeat(site, amount, main_topic(topics, policy))
            for site, amount in heat.most_common(HOTTEST_SITES)
            if amount > 0 and (topics := graph.topics_of_site(self._profile.db, site))
        ]

    def _current(self) -> Memory:
        db, reader = self._profile.db, self._profile.reader
        with self._lock:
            version = db.version()
            if self._memory is None or self._memory.basis != (version.epoch, reader):
                self._memory = Memory(db, reader, version.epoch)
            if self._memory.revision != version.revision:
                self._memory.catch_up(version.revision)
            return self._memory

    def _past(self, memory: Memory, query: str, scope: Scope) -> _Past:
        db, query_terms = self._profile.db, terms(query)
        topics = memory.library.topics(library.newest_containing(db, query_terms, MENTIONS))
        mentions = [page for page, topic in topics.items() if scope.admits(topic)]
        choices = [c for c in graph.choices(db, query, query_terms) if scope.admits(c.topic)]
        sources = query_sources(query, choices, library.sites_of(db, mentions))
        heat = Counter(memory.sites.diffuse(sources))
        heat.update(memory.rating_heat)
        return _Past(mentions, choices, dict(heat))


def _may_name(scope: Scope, choice: Choice) -> bool:
    return choice.is_filed and scope.shows(choice.topic) and scope.shows(choice.query_topic)
