"""The entry point for recommendations. A profile has one Advisor, which all threads share."""

from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.recommend.discovery import DiscoveredSite, Discovery, SimilarSite
from hearth.recommend.related import QueryMeanings, Related, related_queries
from hearth.store import visits
from hearth.store.cache import VersionedCache
from hearth.topics.model import ModelLoader


class Advisor:
    def __init__(self, profile: Profile, models: ModelLoader) -> None:
        self._db, self._models = profile.db, models
        self._meanings = VersionedCache[QueryMeanings]()
        # There is one Discovery for each choice of which sealed subjects may be shown.
        self._discoveries = VersionedCache[dict[tuple[bool, str | None], Discovery]]()

    def related_queries(self, text: str, visibility: Visibility) -> list[Related]:
        return related_queries(self._db, self._current_meanings(), text, visibility)

    def discover(self, surprise: float, visibility: Visibility) -> list[DiscoveredSite]:
        return self._discovery(visibility).finds(surprise)

    def similar_sites(self, site: str, visibility: Visibility) -> list[SimilarSite]:
        beside = visibility.beside_site(visits.topics_of_site(self._db, site))
        return self._discovery(beside).similar(site)

    def maintain(self) -> None:
        """Free outdated models, and encode new queries."""
        self._discoveries.get(self._db.version(), dict)
        self._current_meanings().catch_up()

    def _current_meanings(self) -> QueryMeanings:
        epoch = self._db.version().epoch
        return self._meanings.get(epoch, lambda: QueryMeanings(self._db, self._models))

    def _discovery(self, visibility: Visibility) -> Discovery:
        held = self._discoveries.get(self._db.version(), dict)
        if (shown := (visibility.shows_sealed, visibility.only_branch)) not in held:
            held[shown] = Discovery(self._db, visibility)
        return held[shown]
