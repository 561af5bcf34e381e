"""Item-to-item filtering for one person: each sitting at the browser stands in for a user.

A sitting's items are the sites that were read in it, and the sites that those pages link to.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

from hearth.heat.sites import in_sittings
from hearth.privacy.visibility import Visibility
from hearth.recommend.recommender import Recommender
from hearth.store import Database, visits
from hearth.store.visits import SiteVisit

VISITS = LINKS = 20_000  # how many of the newest are used
TRIALS = 50  # few, because the user waits while the weights are learned
# A site that half of all sites link to is a sharing button or a licence.
BOILERPLATE_SHARE, BOILERPLATE_LINKERS = 0.5, 10


class Sittings:
    def __init__(self, db: Database, visibility: Visibility) -> None:
        visited = _admitted(visits.newest(db, VISITS), visibility)
        site_of = {
            visit.page_id: visit.site for visit in visited if visibility.may_suggest(visit.topic)
        }
        links: dict[int, list[str]] = defaultdict(list)
        self._linkers: dict[str, Counter[str]] = defaultdict(Counter)
        for page_id, linked in visits.page_links(db, site_of, LINKS):
            links[page_id].append(linked)
            self._linkers[linked][site_of[page_id]] += 1
        boilerplate = _boilerplate(self._linkers)
        self._read_in: dict[str, set[int]] = defaultdict(set)
        pairs = []
        for sitting, visit in in_sittings(visited):
            self._read_in[visit.site].add(sitting)
            linked_sites = links.pop(visit.page_id, [])  # once, however often the page was read
            pairs += [(sitting, visit.site)]
            pairs += [(sitting, site) for site in linked_sites if site not in boilerplate]
        self.model = Recommender[int, str]().fit(pairs, TRIALS)

    def taste(self, opinions: Mapping[str, float]) -> dict[str, float]:
        """A weight for each site: the user's opinion (-1 to 1), or else how often they read it."""
        habit = {site: math.log1p(len(sittings)) for site, sittings in self._read_in.items()}
        strongest = max(habit.values(), default=1)
        taste = {site: amount / strongest / 2 for site, amount in habit.items()}
        return taste | {site: opinion for site, opinion in opinions.items() if opinion}

    def linkers(self, site: str) -> Counter[str]:
        """The read sites that link to this one, with the number of pages that do."""
        return self._linkers.get(site, Counter())

    def shared(self, one: str, other: str) -> int:
        """The number of sittings in which both were read."""
        return len(self._read_in.get(one, set()) & self._read_in.get(other, set()))


def _admitted(visited: list[SiteVisit], visibility: Visibility) -> list[SiteVisit]:
    topics: dict[str, Counter[str | None]] = defaultdict(Counter)
    for visit in visited:
        topics[visit.site][visit.topic] += 1
    hidden_sites = {site for site in topics if not visibility.may_suggest_site(site, topics[site])}
    unwanted = {
        topic
        for topic in {visit.topic for visit in visited}
        if visibility.hides_topic(topic) or visibility.policy.is_muted(topic)
    }
    return [
        visit for visit in visited if visit.topic not in unwanted and visit.site not in hidden_sites
    ]


def _boilerplate(linkers: Mapping[str, Counter[str]]) -> set[str]:
    linking = {site for sites in linkers.values() for site in sites}
    most = max(BOILERPLATE_LINKERS, BOILERPLATE_SHARE * len(linking))
    return {site for site, sites in linkers.items() if len(sites) > most}
