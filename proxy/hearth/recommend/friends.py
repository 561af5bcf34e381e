"""What the followed circles think of sites: social diffusion, and predicted ratings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from hearth.recommend.ratings import RatingModel
from hearth.recommend.remarks import Remark, liking
from hearth.recommend.social import SocialRecommender
from hearth.store import Database, circles
from hearth.store.circles import Voice
from hearth.store.opinions import Opinion

ME = ""  # no fingerprint is empty


class Friends:
    """The user and the trusted circles, as raters of sites."""

    def __init__(self, db: Database, own: Mapping[str, float]) -> None:
        """`own` holds the user's ratings of sites."""
        trusted = circles.trusted(db)
        trust = {circle.fingerprint: circle.trust for circle in trusted}
        ratings = [(ME, site, rating) for site, rating in own.items()]
        self._remarks: dict[str, list[Remark]] = defaultdict(list)
        for circle in trusted:
            voices = circles.voices(db, circle.fingerprint)
            ratings += [(circle.fingerprint, *rated) for rated in site_ratings(voices).items()]
            for voice in voices:
                remark = Remark(circle.name, voice.url, voice.rating, voice.note)
                self._remarks[voice.site].append(remark)
        self._trust = trust
        self._ratings = RatingModel[str, str]().fit(ratings, trust)
        self._social = SocialRecommender[str, str](
            [(ME, friend, weight) for friend, weight in trust.items()],
            [(user, site, liking(rating)) for user, site, rating in ratings],
        )

    def endorsed(self, count: int) -> dict[str, float]:
        """Sites that the user has not rated, each with its support from 0 to 1."""
        found = self._social.recommend(ME, count)
        # Diffusion uses only relative trust. Without this scale, a lone circle would count in full.
        scale = max(self._trust.values()) / max(found.values()) if found else 0
        return {site: heat * scale for site, heat in found.items()}

    def predicted(self, site: str) -> float | None:
        """The rating that the user would give, if anyone has rated the site."""
        return self._ratings.predict(ME, site) if self._ratings.popularity(site) else None

    def above_usual(self, site: str) -> float:
        """How many stars higher the predicted rating is than that of an unrated site."""
        return self._ratings.predict(ME, site) - self._ratings.predict(ME, "")

    def disagreement(self, site: str) -> float:
        return self._ratings.disagreement(ME, site)

    def remarks(self, site: str) -> list[Remark]:
        """The most trusted circle's first."""
        return self._remarks.get(site, [])


def site_ratings(opinions: Iterable[Opinion | Voice]) -> dict[str, float]:
    """One person's rating of each site. If they rated only its pages, it is their mean."""
    whole: dict[str, float] = {}
    pages: dict[str, list[int]] = defaultdict(list)
    for opinion in opinions:
        if opinion.rating and opinion.url:
            pages[opinion.site].append(opinion.rating)
        elif opinion.rating:
            whole[opinion.site] = opinion.rating
    return {site: fmean(ratings) for site, ratings in pages.items()} | whole
