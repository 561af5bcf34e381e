"""The long-lived side of ranking: what is held in memory between searches."""

import threading
from collections import Counter
from typing import NamedTuple

import msgspec
import numpy as np

from hearth.heat.sites import SiteGraph, read_edges
from hearth.profile import Profile
from hearth.ranking.scoring import Scoring
from hearth.store import Version, graph, library, queries
from hearth.text.terms import terms
from hearth.text.vectors import restore
from hearth.topics import Policy


class SiteHeat(NamedTuple):
    site: str
    heat: float
    topic: str | None


class Cluster(msgspec.Struct, frozen=True):
    words: list[str]
    page_ids: list[int]
    topics: list[str | None]  # of those pages, in the same order
    children: list["Cluster"]


class Ranker:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._lock = threading.Lock()
        self._version = Version(-1, -1)
        self._pages: dict[int, tuple[str | None, bytes]] = {}

    def refresh(self) -> None:
        with self._lock:
            db, reader = self._profile.db, self._profile.reader
            version = db.version()
            if version == self._version:
                return
            since = self._version.revision if version.epoch == self._version.epoch else -1
            pages = dict(self._pages) if since >= 0 else {}
            for batch in library.filed_since(db, since, reader.version if reader else None):
                for page, topic, vector in zip(batch.ids, batch.topics, batch.vectors, strict=True):
                    if vector:
                        pages[page] = topic, vector
            self._pages, self._version = pages, version

    def maintain(self) -> None:
        self.refresh()

    def clusters(self) -> list[Cluster]:
        return []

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
        self.refresh()
        read = [page for page in self._pages.values() if not policy.is_muted(page[0])][-4000:]
        vectors = restore(np.array([np.frombuffer(vector, np.int8) for _, vector in read]))
        hidden = [policy.is_sealed(topic) and not query_is_sealed for topic, _ in read]
        topics = [None if hide else topic for (topic, _), hide in zip(read, hidden, strict=True)]
        choices = graph.choices(self._profile.db, query, terms(query))
        chosen = {c.key: c.times for c in choices if c.query == queries.key_of(query)}
        return Scoring(vectors, topics, chosen, strength)

    def site_heat(self, query: str) -> list[SiteHeat]:
        db = self._profile.db
        seeds: Counter[str] = Counter()
        for choice in graph.choices(db, query, terms(query)):
            seeds[choice.site] += choice.times
        heat = SiteGraph(read_edges(db)).diffuse(seeds)
        topics = graph.main_topics(db, heat)
        return [SiteHeat(site, amount, topics[site]) for site, amount in heat.items()]
