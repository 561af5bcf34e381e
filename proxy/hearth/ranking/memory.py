"""All that ranking holds between searches. After a forgetting it is thrown away whole."""

from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec

from hearth.heat.sites import Edges, SiteGraph, read_edges
from hearth.ranking.library import Library
from hearth.ranking.site_heat import rating_sources
from hearth.store import Database, derived, library, opinions, pages
from hearth.topics.model import LanguageModel
from hearth.uih.hierarchy import MAX_PAGES, Hierarchy, build_hierarchy

Structure = TypeVar("Structure")


class Kept(Generic[Structure]):
    def __init__(self, db: Database, name: str, kind: type[Structure]) -> None:
        self._db, self._name, self._kind = db, name, kind
        self._revision: int | None = None

    def newer(self) -> Structure | None:
        """The stored structure, if any process has replaced it since the last call."""
        revision = derived.revision(self._db, self._name)
        if revision == self._revision or not (content := derived.read(self._db, self._name)):
            return None
        self._revision = revision
        return msgspec.msgpack.decode(content, type=self._kind)

    def renew(self, compute: Callable[[], Structure], after_pages: int) -> None:
        """Compute it if it is missing, or if so many pages have changed since."""
        version, revision = self._db.version(), derived.revision(self._db, self._name)
        if revision is None or library.count_filed_since(self._db, revision) >= after_pages:
            derived.write(self._db, self._name, msgspec.msgpack.encode(compute()), version)


class Memory:
    def __init__(self, db: Database, model: LanguageModel | None) -> None:
        self.revision = -1
        self.library = Library(model.encoder.dimensions if model else 0)
        self.hierarchy = Hierarchy()
        self.sites = SiteGraph(Edges())
        self.rating_heat: dict[str, float] = {}
        self._db, self._model_version = db, model.version if model else None
        self._language_of = model.encoder.language_of if model else None
        self._kept_hierarchy = Kept(db, "hierarchy", Hierarchy)
        self._kept_edges = Kept(db, "sites", Edges)
        self._ratings: dict[str, float] = {}

    def catch_up(self, revision: int) -> None:
        hierarchy = self._kept_hierarchy.newer()  # read first, so the library has all its pages
        self.library.update(library.filed_since(self._db, self.revision, self._model_version))
        self.hierarchy = hierarchy or self.hierarchy
        if edges := self._kept_edges.newer():
            self.sites = SiteGraph(edges)
        ratings = rating_sources(opinions.read(self._db))
        if edges or ratings != self._ratings:
            self._ratings, self.rating_heat = ratings, self.sites.diffuse(ratings)
        self.revision = revision

    def renew(self) -> None:
        """Recompute the slow things, each once enough of the history is new to it."""
        if size := self.library.size:
            self._kept_edges.renew(lambda: read_edges(self._db), after_pages=1 + size // 100)
            self._kept_hierarchy.renew(
                self._build_hierarchy, after_pages=1 + min(size, MAX_PAGES) // 10
            )

    def _build_hierarchy(self) -> Hierarchy:
        worthiest = pages.by_id(self._db, self.library.worthiest(MAX_PAGES))
        return build_hierarchy(worthiest, self._language_of)
