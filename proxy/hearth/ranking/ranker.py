"""The way in to ranking: one long-lived object for a profile, shared by all threads."""

import threading
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from hearth.profile import Profile
from hearth.ranking.choices import Choices
from hearth.ranking.context import Context
from hearth.ranking.memory import Memory
from hearth.ranking.scope import Scope
from hearth.ranking.scoring import Scoring
from hearth.ranking.site_heat import heat_at, main_topic, query_sources
from hearth.ranking.uih import Cluster, readable_clusters
from hearth.ranking.weights import Weights
from hearth.ranking.wording import Wording
from hearth.store import graph, library
from hearth.store.graph import Choice
from hearth.text.terms import terms
from hearth.topics import Policy

MENTIONS = 200
HOTTEST_SITES = 20
FAINTEST = 0.1  # of the hottest site's heat; less is a trickle from far across the graph


class SiteHeat(NamedTuple):
    site: str
    heat: float
    topic: str | None  # where its pages are mostly filed


class _Past(NamedTuple):
    """What the history holds on one query, within a scope."""

    mentions: list[int]
    choices: list[Choice]
    site_heat: dict[str, float]  # from the query alone, hottest first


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
        heat = Counter(past.site_heat)
        heat.update(memory.rating_heat)
        admits = None if scope.admits_all else scope.admits
        shelf = memory.library.shelf(vector, past.mentions, admits)
        if vector is not None and not (only or without):
            memory.near_latest = {query: shelf.near(vector)}  # a search asks for `site_heat` next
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
            shelf=shelf,
            wording=Wording(memory.hierarchy, query),
            site_heat=dict(heat),
            choices=Choices(query, past.choices),
            chosen_sites={choice.site for choice in past.choices if _may_name(scope, choice)},
        )
        return Scoring(context)

    def site_heat(self, query: str) -> list[SiteHeat]:
        """The user's sites that a query reaches, hottest first. Ratings only reorder them.

        A site that was only linked to is left out: nothing says whether its subject is sealed.
        """
        memory, policy = self._current(), self._profile.policy()
        reached = self._past(
            memory, query, Scope(policy, False), self._near(memory, query)
        ).site_heat
        least = FAINTEST * max(reached.values(), default=0)
        rated = {
            site: amount * (1 + heat_at(site, memory.rating_heat))
            for site, amount in islice(reached.items(), HOTTEST_SITES)
            if amount > least
        }
        return [
            SiteHeat(site, amount, main_topic(topics, policy))
            for site, amount in sorted(rated.items(), key=lambda item: -item[1])
            if (topics := graph.topics_of_site(self._profile.db, site))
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

    def _near(self, memory: Memory, query: str) -> list[int]:
        near, reader = memory.near_latest.get(query), self._profile.reader
        if near is None and reader:
            vector = reader.encoder.encode_one(query)
            near = memory.library.shelf(vector, [], None).near(vector)
        return near or []

    def _past(self, memory: Memory, query: str, scope: Scope, near: Sequence[int] = ()) -> _Past:
        """Pages `near` the query count as mentioning it."""
        db, query_terms = self._profile.db, terms(query)
        found = [*library.newest_containing(db, query_terms, MENTIONS), *near]
        mentions = [p for p, topic in memory.library.topics(found).items() if scope.admits(topic)]
        choices = [c for c in graph.choices(db, query, query_terms) if scope.admits(c.topic)]
        sources = query_sources(query, choices, library.sites_of(db, mentions))
        return _Past(mentions, choices, memory.sites.diffuse(sources))


def _may_name(scope: Scope, choice: Choice) -> bool:
    return choice.is_filed and scope.shows(choice.topic) and scope.shows(choice.query_topic)
