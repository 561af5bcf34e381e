"""Signal: the sites that the user goes to for this kind of query, and their neighbours."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from hearth.heat.sites import SiteGraph
from hearth.ranking.choices import Choices
from hearth.ranking.library import CandidatePages
from hearth.store import Database, library
from hearth.store.opinions import Opinion
from hearth.text.urls import enclosing_sites
from hearth.text.vectors import Vectors

SEED_PAGES = 200  # so that a share of them means the same in any size of history
# Cosines with the query. A page that holds the query's words counts as on the subject.
ON_THE_SUBJECT, NEARBY = 0.4, 0.25
REGULAR = 1.5  # the worth of a page or a site that has had more than one plain visit
_TILT = 0.3  # a page counts e times as much for each such step in its cosine
_CHOICE = 6.0  # a result chosen for this very query, against an unrelated page
_UNSEEN = 10.0  # a pseudo-count of other pages, so that one page does not make a habit
_SEVERAL = 3  # so many nearby pages make up for one on the subject
_OTHER_HOST = 0.5  # of the same domain
_BY_RATING = {1: -1.0, 2: -0.5, 3: 0.0, 4: 0.25, 5: 0.5}
_PAGE_RATING = 0.5  # what a page's rating says of its site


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
        cosines = np.where(candidates.mentions_query, np.maximum(cosines, ON_THE_SUBJECT), cosines)
        weights = np.sqrt(candidates.worth) * np.exp(cosines / _TILT)
        rows = np.argsort(-weights, kind="stable")[:SEED_PAGES]
        addresses = library.addresses(db, candidates.ids[rows].tolist())
        self.worth: dict[str, float] = defaultdict(float)  # of each site's seed pages
        self._relatedness: dict[str, float] = defaultdict(float)  # their best cosine
        self._nearby_pages = Counter[str]()
        self._seeds: dict[str, float] = defaultdict(float)
        self._sections: dict[str, float] = defaultdict(float)
        for page_id, weight, worth, cosine in zip(
            *(
                column[rows].tolist()
                for column in (candidates.ids, weights, candidates.worth, cosines)
            ),
            strict=True,
        ):
            if page_id in addresses:  # unless it was forgotten a moment ago
                site, key = addresses[page_id]
                self._seeds[site] += weight
                self._sections[section_of(key)] += weight
                self.worth[site] += worth
                self._nearby_pages[site] += cosine >= NEARBY
                self._relatedness[site] = max(self._relatedness[site], cosine)
        for site, amount in choices.by_site.items():
            self._seeds[site] += _CHOICE * amount
            self._relatedness[site] = max(self._relatedness[site], ON_THE_SUBJECT)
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

    def on_the_subject(self) -> dict[str, float]:
        """The heat of the sites with a page on the query's subject, and of related neighbours."""
        sources = {
            site: seed / self._total
            for site, seed in self._seeds.items()
            if self._relatedness[site] >= ON_THE_SUBJECT or self._nearby_pages[site] >= _SEVERAL
        }
        heat = self._diffused(sources)
        return {site: heat[site] for site in heat if self._relatedness.get(site, 0) >= NEARBY}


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
