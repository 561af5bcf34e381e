"""Discover: sites that the user has never visited. Also sites that are like a given one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice

import msgspec
from msgspec.structs import replace

from hearth.privacy.visibility import Visibility
from hearth.recommend.dismissals import not_dismissed
from hearth.recommend.diversity import Candidate, diversify
from hearth.recommend.friends import Friends, site_ratings
from hearth.recommend.remarks import MOST_REMARKS, Remark, circle_name, liking
from hearth.recommend.sittings import Sittings
from hearth.rules.site_rules import Rules
from hearth.store import Database, impressions, opinions, queries, visits
from hearth.store.history import UNDATED
from hearth.store.impressions import ResultSite
from hearth.store.skiplist import SKIP_LIST
from hearth.store.tombstones import Tombstones
from hearth.text.urls import enclosing_sites, registrable_domain
from hearth.topics import Policy

USUAL_SURPRISE = 0.2
CANDIDATES = 300  # from each source: the sittings, the circles and the searches
FINDS, SIMILAR = 18, 6
HALF_APPEAL_AT = 10  # the sittings' candidate in this place has half the appeal of their first
# How much the other sources count, where the user's own reading counts 1.
FRIENDS, SEARCHES = 0.8, 0.6
NAMED = 2  # how many sites, circles or searches a reason names

Searches = Mapping[str, Sequence[ResultSite]]


class SimilarSite(msgspec.Struct, frozen=True):
    site: str
    why: str


class DiscoveredSite(msgspec.Struct, frozen=True):
    site: str
    why: list[str]
    predicted: float | None  # the rating that the user would give, where circles have rated it
    notes: list[Remark]


class Discovery:
    """The models for one version of the profile. Each is fitted when it is first needed."""

    def __init__(self, db: Database, visibility: Visibility) -> None:
        self._db, self._visibility = db, visibility
        self._own = site_ratings(opinions.read(db))

    def finds(self, surprise: float) -> list[DiscoveredSite]:
        """`surprise` runs from familiar (0) to surprising (1)."""
        searches = _searches_by_site(self._db, self._visibility.policy)
        ordered = diversify(self._candidates(searches), surprise, liked=0)
        shown = islice(self._showable(candidate.item for candidate in ordered), FINDS)
        return [self._find(site, searches.get(site, ())) for site in shown]

    def similar(self, site: str) -> list[SimilarSite]:
        alike = self._not_excluded(self._sittings.model.similar(site, 10 * SIMILAR))
        liked = (other for other in alike if self._taste.get(other, 0) >= 0)
        shown = islice(self._showable(liked), SIMILAR)
        return [SimilarSite(other, self._why_similar(site, other)) for other in shown]

    @cached_property
    def _sittings(self) -> Sittings:
        return Sittings(self._db, self._visibility)

    @cached_property
    def _friends(self) -> Friends:
        return Friends(self._db, self._own)

    @cached_property
    def _taste(self) -> dict[str, float]:
        return self._sittings.taste({site: liking(rating) for site, rating in self._own.items()})

    @cached_property
    def _known_domains(self) -> set[str]:
        return set(map(registrable_domain, [*visits.all_sites(self._db), *self._own]))

    @cached_property
    def _appeal(self) -> dict[str, float]:
        """Summed over the circles and the sittings."""
        appeal = {site: FRIENDS * heat for site, heat in self._friends.endorsed(CANDIDATES).items()}
        for place, site in enumerate(self._sittings.model.more_like(self._taste, CANDIDATES)):
            appeal[site] = appeal.get(site, 0) + 1 / (1 + place / HALF_APPEAL_AT)
        return appeal

    def _candidates(self, searches: Searches) -> list[Candidate[str]]:
        """The most appealing site of each domain that the user does not know yet."""
        friends, appeal = self._friends, dict(self._appeal)
        for site in islice(filter(self._is_new, searches), CANDIDATES):
            prominence = sum(search.prominence for search in searches[site])
            appeal[site] = appeal.get(site, 0) + SEARCHES * prominence / (1 + prominence)
        by_domain: dict[str, str] = {}
        eligible = self._not_excluded(filter(self._is_new, appeal))
        for site in sorted(eligible, key=lambda s: -appeal[s]):
            by_domain.setdefault(registrable_domain(site), site)
        return [
            Candidate(
                site,
                predicted=appeal[site] + FRIENDS * friends.above_usual(site),
                popularity=self._sittings.linkers(site).total()
                + len(friends.remarks(site))
                + len(searches.get(site, ())),
                disagreement=friends.disagreement(site),
            )
            for site in by_domain.values()
        ]

    def _is_new(self, site: str) -> bool:
        return registrable_domain(site) not in self._known_domains

    def _not_excluded(self, sites: Iterable[str]) -> list[str]:
        """Those that the user has not dismissed, blocked, lowered, skipped or forgotten."""
        db = self._db
        kept, skipped, forgotten = not_dismissed(db, sites), SKIP_LIST.get(db), Tombstones(db)
        rules = Rules(db).judge([(f"https://{site}/", "") for site in kept])
        return [
            site
            for site, rule in zip(kept, rules, strict=True)
            if rule not in ("block", "lower")
            and skipped.isdisjoint(enclosing_sites(site))
            and not forgotten.cover("site", enclosing_sites(site), UNDATED)
        ]

    def _showable(self, sites: Iterable[str]) -> Iterator[str]:
        """Yields one site at a time, because the language model has to read each."""
        hides = self._visibility.hides_address
        for site in sites:
            if not hides(site) and not any(hides(site, r.url, r.note) for r in self._remarks(site)):
                yield site

    def _remarks(self, site: str) -> list[Remark]:
        return self._friends.remarks(site)[:MOST_REMARKS]

    def _find(self, site: str, searches: Sequence[ResultSite]) -> DiscoveredSite:
        notes = [replace(r, circle=self._name(r.circle)) for r in self._remarks(site)]
        fans = dict.fromkeys(
            self._name(remark.circle)
            for remark in self._friends.remarks(site)
            if remark.rating and liking(remark.rating) > 0
        )
        why = [f"Liked by {_listed(fans)}"] if fans else []
        why += self._why_from_reading(site)
        if searches:
            asked = _listed(f"“{search.query}”" for search in searches)
            why.append(f"Came up when you searched for {asked}")
        predicted = self._friends.predicted(site)
        return DiscoveredSite(site, why or ["Close to sites that you read"], predicted, notes)

    def _name(self, circle: str) -> str:
        return circle_name(circle, self._visibility)

    def _why_from_reading(self, site: str) -> Iterator[str]:
        say = {s: self._taste[s] * pages for s, pages in self._sittings.linkers(site).items()}
        linkers = sorted((s for s in say if say[s] > 0), key=lambda s: -say[s])
        if named := list(islice(self._showable(linkers), NAMED)):
            yield f"Linked from pages that you read on {_listed(named)}"
        if loved := [name for name in named if liking(self._own.get(name, 0)) > 0]:
            yield f"You rated {_listed(loved)} highly"

    def _why_similar(self, site: str, other: str) -> str:
        if shared := self._sittings.shared(site, other):
            return f"You read both in {'one sitting' if shared == 1 else f'{shared} sittings'}"
        if site in self._sittings.linkers(other):
            return "This site links to it"
        if other in self._sittings.linkers(site):
            return "It links to this site"
        return "It came up in the same sittings as this site"


def _listed(names: Iterable[str]) -> str:
    return " and ".join(islice(names, NAMED))


def _searches_by_site(db: Database, policy: Policy) -> dict[str, list[ResultSite]]:
    """The searches in which each site came up, the newest first.

    A search is left out if it is unfiled, is on a sealed or muted subject, or led to a page that
    is. That holds even when the user asks to see sealed subjects.
    """

    @cache
    def is_open(query_id: int, topic: str | None) -> bool:
        topics = {topic, *queries.led_to(db, query_id)}
        return not any(policy.is_sealed(one) or policy.is_muted(one) for one in topics)

    found: dict[str, list[ResultSite]] = defaultdict(list)
    for row in impressions.result_sites(db):
        if row.is_usable and row.query_topic and is_open(row.query_id, row.query_topic):
            found[row.site].append(row)
    return dict(found)
