"""The way in to recommendations: one long-lived object for a profile, shared by all threads."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from hearth.profile import Profile
from hearth.ranking.scoring import Ranked
from hearth.ranking.site_heat import main_topic
from hearth.recommend import feedback
from hearth.recommend.discovery import Discovery, Find, Similar
from hearth.recommend.dismissals import not_dismissed
from hearth.recommend.images import more_like, personal_order
from hearth.recommend.related import QueryMeanings, Related, related_queries
from hearth.store import Version, graph, images


@dataclass
class _Held:
    """All that is in memory, for one version of the profile."""

    version: Version
    meanings: QueryMeanings  # handed on to the next version, unless something was forgotten
    is_maintained: bool = False
    discoveries: dict[bool, Discovery] = field(default_factory=dict)  # by whether sealed is shown


class Advisor:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._lock = threading.Lock()
        self._held = _Held(Version(-1, -1), QueryMeanings(profile))

    def related_queries(self, text: str, *, with_sealed: bool) -> list[Related]:
        meanings = self._current().meanings
        return related_queries(self._profile, meanings, text, with_sealed=with_sealed)

    def without_dismissed_sites(self, sites: list[str]) -> list[str]:
        return not_dismissed(self._profile.db, sites)

    def order_images(self, text: str, ranked: Sequence[Ranked], like: str | None) -> list[Ranked]:
        """More like one image of the list, or else the personal order."""
        if like and any(item.result.image == like for item in ranked):
            return more_like(like, text, ranked)
        return personal_order(self._profile, text, ranked)

    def image_verdicts(self, addresses: Sequence[str]) -> dict[str, int]:
        return images.verdicts(self._profile.db, addresses)

    def strength(self) -> float:
        return feedback.strength(self._profile.db)

    def discover(self, surprise: float, *, with_sealed: bool) -> list[Find]:
        return self._discovery(with_sealed).finds(surprise)

    def similar_sites(self, site: str) -> list[Similar]:
        """Sealed sites show only beside a site that is itself sealed."""
        topic = main_topic(graph.topics_of_site(self._profile.db, site), self._profile.policy())
        return self._discovery(self._profile.policy().is_sealed(topic)).similar(site)

    def maintain(self) -> None:
        """Let go of outdated models, and encode the queries that are new."""
        held = self._current()
        if not held.is_maintained:
            held.meanings.catch_up()
            held.is_maintained = True

    def _current(self) -> _Held:
        with self._lock:
            version, held = self._profile.db.version(), self._held
            if version.epoch != held.version.epoch:
                self._held = _Held(version, QueryMeanings(self._profile))
            elif version != held.version:
                self._held = _Held(version, held.meanings)
            return self._held

    def _discovery(self, with_sealed: bool) -> Discovery:
        held = self._current().discoveries
        if with_sealed not in held:
            held[with_sealed] = Discovery(self._profile, with_sealed=with_sealed)
        return held[with_sealed]
