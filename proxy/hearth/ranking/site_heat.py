"""Signal: the sites that the user goes to for this kind of query, and their neighbours."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hearth.heat.sites import SiteGraph
from hearth.ranking.choices import Choices
from hearth.ranking.library import CandidatePages
from hearth.store import Database, library
from hearth.store.opinions import Opinion
from hearth.text.urls import enclosing_sites
from hearth.text.vectors import Vectors

SEED_PAGES = 200  # so that a share of them means the same in any size of history
# The cosines with the query from which a page earns its site a place among the top sites.
ON_THE_SUBJECT, NEARBY = 0.45, 0.25
_OF_THE_BEST = 2 / 3  # and it needs this share of the best page's cosine
_NEIGHBOUR = 0.3  # enough for a site that the heat of such a site reaches
_MENTION = 0.4  # the least cosine that a page with the query's words is credited with
REGULAR = 1.5  # the worth of a page or a site that has had more than one plain visit
_TILT = 0.3  # a page counts e times as much for each such step in its cosine
_CHOICE = 6.0  # a result chosen for this very query, against an unrelated page
_UNSEEN = 10.0  # a pseudo-count of other pages, so that one page does not make a habit
_SEVERAL = 3  # so many nearby pages make up for one on the subject
_OTHER_HOST = 0.5  # of the same domain
_BY_RATING = {1: -1.0, 2: -0.5, 3: 0.0, 4: 0.25, 5: 0.5}
_PAGE_RATING = 0.5  # what a page's rating says of its site


class _SeedPage(NamedTuple):
    site: str
    weight: float
    cosine: float
    mentions_query: bool  # it has the query's words, or was chosen in a search for them


class UsualSites:
    """Heat enters at the sites of the pages nearest to the query, and at the results chosen."""

    def __init__(
        self,
        db: Database,
        graph: SiteGraph,
        candidates: CandidatePages,
        query: Vectors | None,
        choices: Choices,
    ) -> None:
        cosines = np.zeros(len(candidates.ids)) if query is None else candidates.vectors @ query
        cosines = np.where(candidates.mentions_query, np.maximum(cosines, _MENTION), cosines)
        weights = np.sqrt(candidates.worth) * np.exp(cosines / _TILT)
        rows = np.argsort(-weights, kind="stable")[:SEED_PAGES]
        addresses = library.addresses(db, candidates.ids[rows].tolist())
        self.worth: dict[str, float] = defaultdict(float)  # of each site's seed pages
        self._pages: list[_SeedPage] = []
        self._seeds: dict[str, float] = defaultdict(float)
        self._sections: dict[str, float] = defaultdict(float)
        columns = candidates.ids, weights, candidates.worth, cosines, candidates.mentions_query
        for page_id, weight, worth, cosine, mentions_query in zip(
            *(column[rows].tolist() for column in columns), strict=True
        ):
            if page_id in addresses:  # unless it was forgotten a moment ago
                site, key = addresses[page_id]
                self._seeds[site] += weight
                self._sections[section_of(key)] += weight
                self.worth[site] += worth
                self._pages.append(_SeedPage(site, weight, cosine, mentions_query))
        for site, amount in choices.by_site.items():
            self._seeds[site] += _CHOICE * amount
            self._pages.append(_SeedPage(site, _CHOICE * amount, _MENTION, mentions_query=True))
        self._total = sum(self._seeds.values()) + _UNSEEN
        self._graph = graph
        self._domains: dict[str, float] = defaultdict(float)
        for site, weight in self._seeds.items():
            for above in enclosing_sites(site):
                self._domains[above] += weight

    @cached_property
    def _heat(self) -> Counter[str]:
        return self._diffused(self._seeds)

    def _diffused(self, sources: Mapping[str, float]) -> Counter[str]:
        """A source keeps its own heat, however many neighbours it warms."""
        heat = Counter(self._graph.diffuse(sources))
        heat.update(sources)
        return heat

    def heat(self, site: str, domain: str = "") -> float:
        """About the site's share of the user's reading on such queries."""
        of_other_hosts = self._domains.get(domain, 0) - self._seeds.get(site, 0) if domain else 0
        return (self._heat[site] + _OTHER_HOST * max(of_other_hosts, 0)) / self._total

    def section_share(self, section: str) -> float:
        return self._sections.get(section, 0) / self._total

    def on_the_subject(self, margin: float = 0) -> dict[str, float]:
        """The heat from the pages on the query's subject, at their sites and related neighbours.

        `margin` is added to each cosine that a page must reach.
        """
        best = max((page.cosine for page in self._pages), default=0)
        near, close = (max(c + margin, _OF_THE_BEST * best) for c in (NEARBY, ON_THE_SUBJECT))
        nearby = Counter(page.site for page in self._pages if page.cosine >= near)
        sources: dict[str, float] = defaultdict(float)
        for page in self._pages:
            least = near if nearby[page.site] >= _SEVERAL else close
            if page.mentions_query or page.cosine >= least:
                sources[page.site] += page.weight / self._total
        heat = self._diffused(sources)
        related = {page.site for page in self._pages if page.cosine >= _NEIGHBOUR + margin}
        return {site: heat[site] for site in heat if site in sources or site in related}


def section_of(page_key: str) -> str:
    """A site with the first part of the path, such as one author's or one project's pages."""
    return "/".join(page_key.split("/")[:2])


def rating_sources(opinions: Iterable[Opinion]) -> dict[str, float]:
    """Good ratings are heat, and bad ones cold."""
    sources: dict[str, float] = defaultdict(float)
    for opinion in opinions:
        if opinion.rating:
            weight = _PAGE_RATING if opinion.key else 1
            sources[opinion.site] += weight * _BY_RATING[opinion.rating]
    return {site: max(-1, min(amount, _BY_RATING[5])) for site, amount in sources.items() if amount}


def heat_at(site: str, heat: Mapping[str, float]) -> float:
    """From -1 to 1. A site without heat of its own has that of the domain above it."""
    return math.tanh(next((heat[above] for above in enclosing_sites(site) if above in heat), 0))
