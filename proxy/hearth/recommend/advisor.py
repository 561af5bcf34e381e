from collections.abc import Sequence
from typing import NamedTuple

from hearth.net.client import Client
from hearth.profile import Profile
from hearth.ranking import Ranked, Ranker


class Related(NamedTuple):
    query: str
    why: str


class Advisor:
    def __init__(self, profile: Profile, ranker: Ranker) -> None:
        self._profile, self._ranker = profile, ranker

    def related_queries(self, text: str, *, with_sealed: bool) -> list[Related]:
        return []

    def without_dismissed_sites(self, sites: list[str]) -> list[str]:
        return sites

    def order_images(self, text: str, ranked: Sequence[Ranked], like: str | None) -> list[Ranked]:
        return list(ranked)

    def image_verdicts(self, images: Sequence[str]) -> dict[str, int]:
        return {}

    def strength(self) -> float:
        return 1.0

    def maintain(self) -> None:
        pass

    async def refresh_circles(self, client: Client) -> None:
        pass
