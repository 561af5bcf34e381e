"""The way in to ranking: one long-lived object for a profile, shared by all threads."""

import threading
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.choices import Choices
from hearth.ranking.context import Context
from hearth.ranking.memory import Memory
from hearth.ranking.scope import Scope
from hearth.ranking.scoring import Scoring
from hearth.ranking.site_heat import heat_at, query_sources
from hearth.ranking.weights import Weights
from hearth.ranking.wording import TermSpace
from hearth.store import library, visits
from hearth.store.cache import VersionedCache
from hearth.store.visits import ChosenPage
from hearth.text.terms import terms
from hearth.text.vectors import Vectors
from hearth.topics.model import ModelLoader
from hearth.uih.hierarchy import Cluster, readable_clusters

MENTIONS = 200
HOTTEST_SITES = 20
FAINTEST = 0.1  # of the hottest site's heat; less is a trickle from far across the graph


class SiteHeat(NamedTuple):
    site: str
    heat: float


class _Past(NamedTuple):
    """What the history holds on one query, within a scope."""

    mentions: list[int]
    choices: list[ChosenPage]
    site_heat: dict[str, float]  # from the query alone, hottest first


class Ranker:
    def __init__(self, profile: Profile, models: ModelLoader, weights: Weights = Weights()) -> None:  # noqa: B008
        self._profile, self._models, self._weights = profile, models, weights
        self._lock = threading.Lock()
        self._memory = VersionedCache[Memory]()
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

    def cosines(self, vector: Vectors, page_ids: Sequence[int], nearest: int) -> dict[int, float]:
        """The vector's cosine with these pages, and with so many of the nearest besides."""
        return self._current().library.cosines(vector, page_ids, nearest)

    def begin(
        self,
        query: str,
        *,
        visibility: Visibility,
        only: str | None = None,
        without: str | None = None,
        strength: float = 1.0,
    ) -> Scoring:
        """Start on a search, as if the history held `only` one subtree, or were `without` one."""
        memory, scope = self._current(), Scope(visibility, only, without)
        past, model = self._past(memory, query, scope), self._models.current()
        vector = model.encoder.encode_one(query) if model and self._weights.meaning else None
        heat = Counter(past.site_heat)
        heat.update(memory.rating_heat)
        admits = None if scope.admits_all else scope.admits
        shelf = memory.library.shelf(vector, past.mentions, admits)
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
            wording=TermSpace(memory.hierarchy, query),
            site_heat=dict(heat),
            choices=Choices(query, past.choices),
            chosen_sites={choice.site for choice in past.choices if _may_name(scope, choice)},
        )
        return Scoring(context)

    def site_heat(self, query: str, visibility: Visibility) -> list[SiteHeat]:
        """The user's sites that a query reaches, hottest first. Ratings only reorder them.

        A site that was only linked to is left out: nothing says whether its subject is sealed.
        """
        memory = self._current()
        reached = self._past(memory, query, Scope(visibility), self._near(memory, query)).site_heat
        least = FAINTEST * max(reached.values(), default=0)
        rated = {
            site: amount * (1 + heat_at(site, memory.rating_heat))
            for site, amount in islice(reached.items(), HOTTEST_SITES)
            if amount > least
        }
        return [
            SiteHeat(site, amount)
            for site, amount in sorted(rated.items(), key=lambda item: -item[1])
            if (topics := visits.topics_of_site(self._profile.db, site))
            and not visibility.hides_site(topics)
        ]

    def _current(self) -> Memory:
        db, model = self._profile.db, self._models.current()
        with self._lock:
            version = db.version()
            memory = self._memory.get((version.epoch, model), lambda: Memory(db, model))
            if memory.revision != version.revision:
                memory.catch_up(version.revision)
            return memory

    def _near(self, memory: Memory, query: str) -> list[int]:
        if (model := self._models.current()) is None:
            return []
        vector = model.encoder.encode_one(query)
        return memory.library.shelf(vector, [], None).near(vector)

    def _past(self, memory: Memory, query: str, scope: Scope, near: Sequence[int] = ()) -> _Past:
        """Pages `near` the query count as mentioning it."""
        db, query_terms = self._profile.db, terms(query)
        found = [*library.newest_containing(db, query_terms, MENTIONS), *near]
        mentions = [p for p, topic in memory.library.topics(found).items() if scope.admits(topic)]
        choices = [c for c in visits.choices(db, query, query_terms) if scope.admits(c.topic)]
        sources = query_sources(query, choices, library.sites_of(db, mentions))
        return _Past(mentions, choices, memory.sites.diffuse(sources))


def _may_name(scope: Scope, choice: ChosenPage) -> bool:
    return choice.is_filed and scope.shows(choice.topic) and scope.shows(choice.query_topic)
