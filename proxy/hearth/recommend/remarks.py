"""What the followed circles say of a page or a site: beside the results, and in their order."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from hearth.engines import Result
from hearth.privacy.visibility import Visibility
from hearth.store import Database, circles
from hearth.store.circles import FollowedCircle, Voice
from hearth.text.urls import enclosing_sites, page_key, registrable_domain, site_of, site_of_key

NEUTRAL_RATING = 3
MOST_REMARKS = 3  # on one result or site


class Remark(msgspec.Struct, frozen=True):
    circle: str  # its name
    url: str | None  # None for a remark on the whole site
    rating: int | None
    note: str


def liking(rating: float) -> float:
    """A rating on the scale from -1 to 1."""
    return (rating - NEUTRAL_RATING) / 2


def circle_name(name: str, visibility: Visibility) -> str:
    return "a circle that you follow" if visibility.hides_text(name) else name


def circle_ratings(db: Database, results: Sequence[Result]) -> list[float]:
    """For each result, the circles' ratings weighted by trust and summed: from -1 to 1."""
    totals = (
        sum(circle.trust * liking(voice.rating) for circle, voice in said if voice.rating)
        for said in _opinions_on(db, results)
    )
    return [max(-1.0, min(total, 1.0)) for total in totals]


def remarks_on(
    db: Database, results: Sequence[Result], visibility: Visibility
) -> list[list[Remark]]:
    """For each result, the remarks that may be shown. The model reads only those remarks."""
    return [
        [
            Remark(circle_name(circle.name, visibility), voice.url, voice.rating, voice.note)
            for circle, voice in said[:MOST_REMARKS]
            if not visibility.hides_address(voice.site, voice.url, voice.note)
        ]
        for said in _opinions_on(db, results)
    ]


def _opinions_on(
    db: Database, results: Sequence[Result]
) -> list[list[tuple[FollowedCircle, Voice]]]:
    """For each result, each circle's most specific opinion, the most trusted circle first."""
    trusted = circles.trusted(db)
    if not trusted:
        return [[] for _ in results]
    keys = [page_key(result.url) for result in results]
    sites = [_owned_sites(result.url, key) for result, key in zip(results, keys, strict=True)]
    by_target: dict[str, dict[str, Voice]] = defaultdict(dict)
    for voice in circles.voices_on(db, {site for its in sites for site in its}):
        target = f"page {page_key(voice.url)}" if voice.url else voice.site
        by_target[target][voice.fingerprint] = voice
    found = []
    for key, its_sites in zip(keys, sites, strict=True):
        nearest: dict[str, Voice] = {}
        for target in (f"page {key}", *its_sites):
            nearest = by_target[target] | nearest
        found.append([(c, nearest[c.fingerprint]) for c in trusted if c.fingerprint in nearest])
    return found


def _owned_sites(url: str, key: str) -> list[str]:
    """The site and those above it with the same owner. Nobody can rate all of github.io."""
    return [
        above
        for site in dict.fromkeys([site_of(url), site_of_key(key)])
        for above in enclosing_sites(site)
        if len(above) >= len(registrable_domain(site))
    ]
