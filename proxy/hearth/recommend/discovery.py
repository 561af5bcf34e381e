"""Sites that the user has never visited, and sites like a given one."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import msgspec
from msgspec.structs import replace

from hearth.privacy.visibility import Visibility
from hearth.recommend.dismissals import not_dismissed
from hearth.recommend.diversity import Candidate, diversify
from hearth.recommend.friends import Friends, Remark, liking, site_ratings
from hearth.recommend.sittings import Sittings
from hearth.rules.site_rules import Rules
from hearth.store import Database, opinions, visits
from hearth.store.history import UNDATED
from hearth.store.skiplist import SKIP_LIST
from hearth.store.tombstones import Tombstones
from hearth.text.urls import enclosing_sites

USUAL_SURPRISE = 0.2
CANDIDATES = 300  # from each of the two sources
FINDS, SIMILAR = 18, 6
HALF_APPEAL_AT = 10  # the place among the sittings' candidates that counts half
FRIENDS = 0.8  # the say of the circles, against 1 for the user's own reading
NAMED, REMARKS = 2, 3


class Similar(msgspec.Struct, frozen=True):
    site: str
    why: str


class Find(msgspec.Struct, frozen=True):
    site: str
    why: list[str]
    predicted: float | None  # the rating that the user would give, where circles have rated it
    notes: list[Remark]


class Discovery:
    """The models for one version of the profile. Each is fitted when it is first needed."""

    def __init__(self, db: Database, visibility: Visibility) -> None:
        self._db, self._visibility = db, visibility
        self._own = site_ratings(opinions.read(db))

    def finds(self, surprise: float) -> list[Find]:
        """From familiar (0) to surprising (1)."""
        ordered = (candidate.item for candidate in diversify(self._candidates, surprise, liked=0))
        return [self._find(site) for site in islice(self._showable(ordered), FINDS)]

    def similar(self, site: str) -> list[Similar]:
        alike = self._welcome(self._sittings.model.similar(site, 10 * SIMILAR))
        liked = (other for other in alike if self._taste.get(other, 0) >= 0)
        shown = islice(self._showable(liked), SIMILAR)
        return [Similar(other, self._why_similar(site, other)) for other in shown]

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
    def _candidates(self) -> list[Candidate[str]]:
        """What is predicted of each is its appeal, summed over the sittings and the circles."""
        sittings, friends = self._sittings, self._friends
        appeal = {site: FRIENDS * heat for site, heat in friends.endorsed(CANDIDATES).items()}
        for place, site in enumerate(sittings.model.more_like(self._taste, CANDIDATES)):
            appeal[site] = appeal.get(site, 0) + 1 / (1 + place / HALF_APPEAL_AT)
        known = visits.visited_sites(self._db, appeal) | self._own.keys()
        return [
            Candidate(
                site,
                predicted=appeal[site] + FRIENDS * friends.above_usual(site),
                popularity=sittings.linkers(site).total() + len(friends.remarks(site)),
                disagreement=friends.disagreement(site),
            )
            for site in self._welcome(site for site in appeal if site not in known)
        ]

    def _welcome(self, sites: Iterable[str]) -> list[str]:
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
        """Lazy, because each is read by the model."""
        hides = self._visibility.hides_address
        for site in sites:
            if not hides(site) and not any(hides(site, r.url, r.note) for r in self._remarks(site)):
                yield site

    def _remarks(self, site: str) -> list[Remark]:
        return self._friends.remarks(site)[:REMARKS]

    def _find(self, site: str) -> Find:
        notes = [replace(r, circle=self._name(r.circle)) for r in self._remarks(site)]
        fans = dict.fromkeys(
            self._name(remark.circle)
            for remark in self._friends.remarks(site)
            if remark.rating and liking(remark.rating) > 0
        )
        why = [f"Liked by {_some(fans)}"] if fans else []
        why += self._why_from_reading(site)
        predicted = self._friends.predicted(site)
        return Find(site, why or ["Close to sites that you read"], predicted, notes)

    def _name(self, circle: str) -> str:
        return "a circle that you follow" if self._visibility.hides_text(circle) else circle

    def _why_from_reading(self, site: str) -> Iterator[str]:
        say = {s: self._taste[s] * pages for s, pages in self._sittings.linkers(site).items()}
        linkers = sorted((s for s in say if say[s] > 0), key=lambda s: -say[s])
        if named := list(islice(self._showable(linkers), NAMED)):
            yield f"Linked from pages that you read on {_some(named)}"
        if loved := [name for name in named if liking(self._own.get(name, 0)) > 0]:
            yield f"You rated {_some(loved)} highly"

    def _why_similar(self, site: str, other: str) -> str:
        if shared := self._sittings.shared(site, other):
            return f"You read both in {'one sitting' if shared == 1 else f'{shared} sittings'}"
        if site in self._sittings.linkers(other):
            return "This site links to it"
        if other in self._sittings.linkers(site):
            return "It links to this site"
        return "It came up in the same sittings as this site"


def _some(names: Iterable[str]) -> str:
    return " and ".join(islice(names, NAMED))
