"""The entry point for ranking: one long-lived object per profile, shared by all threads."""

import threading
import time
from collections.abc import Collection, Sequence

from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.ranking.choices import Choices
from hearth.ranking.context import CircleRatings, Context
from hearth.ranking.memory import Memory
from hearth.ranking.scope import Scope
from hearth.ranking.scoring import Scoring
from hearth.ranking.site_heat import UsualSites
from hearth.ranking.sitting import current_sitting
from hearth.ranking.term_space import TermSpace
from hearth.store import library
from hearth.store.cache import VersionedCache
from hearth.text.query_syntax import parse_query
from hearth.text.terms import ENGLISH, terms
from hearth.text.vectors import Vectors
from hearth.topics.model import ModelLoader
from hearth.uih.hierarchy import Cluster, readable_clusters

MENTIONS = 200


class Ranker:
    def __init__(self, profile: Profile, models: ModelLoader) -> None:
        self._profile, self._models = profile, models
        self._lock = threading.Lock()
        self._memory = VersionedCache[Memory]()
        self._maintained = -1

    def refresh(self) -> None:
        """Update the data in memory from the store."""
        self._current()

    def maintain(self) -> None:
        """Recompute the interest hierarchy and the site graph, if the history has outgrown them."""
        memory = self._current()
        if (revision := memory.revision) != self._maintained:
            memory.renew()
            self._maintained = revision
            self.refresh()

    def clusters(self, without: Collection[str] = ()) -> list[Cluster]:
        """The interest hierarchy. It holds sealed subjects too: mind each cluster's `topics`."""
        memory = self._current()
        hierarchy = memory.hierarchy
        topics = memory.library.topics(hierarchy.all_page_ids())
        return readable_clusters(hierarchy, topics, without)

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
        circle_ratings: CircleRatings | None = None,
        now: float | None = None,
    ) -> Scoring:
        """Start on a search, as if the history held `only` one subtree, or were `without` one."""
        db, memory, scope = self._profile.db, self._current(), Scope(visibility, only, without)
        now = now or time.time()
        parsed, sitting = parse_query(query), current_sitting(db, query, scope, now)
        vector, earlier, language = None, None, ENGLISH
        if model := self._models.current():
            vectors = model.encoder.encode([parsed.text, *(past.text for past in sitting.queries)])
            vector, earlier = vectors[0], vectors[1:]
            language = model.encoder.language_of(parsed.text)
        mentions = library.newest_containing(db, terms(parsed.text), MENTIONS)
        admits = None if scope.admits_all else scope.admits
        candidates = memory.library.candidates(vector, mentions, admits, sitting.page_ids)
        choices = Choices(db, query, scope)
        context = Context(
            db=db,
            library=memory.library,
            hierarchy=memory.hierarchy,
            scope=scope,
            is_classic=self._profile.config.read().ranking.method == "classic",
            circle_ratings=circle_ratings,
            now=now,
            query=parsed,
            language=language,
            query_vector=vector,
            candidates=candidates,
            term_space=TermSpace(memory.hierarchy, parsed.text),
            sitting=sitting,
            earlier_query_vectors=earlier,
            usual_sites=UsualSites(db, memory.sites, candidates, vector, choices),
            rating_heat=memory.rating_heat,
            choices=choices,
        )
        return Scoring(context)

    def _current(self) -> Memory:
        db, model = self._profile.db, self._models.current()
        with self._lock:
            version = db.version()
            memory = self._memory.get((version.epoch, model), lambda: Memory(db, model))
            if memory.revision != version.revision:
                memory.catch_up(version.revision)
            return memory
