"""Signal: what the user chose when they made this search before (Dou, Song and Wen, 2007)."""

import math
from collections import defaultdict
from collections.abc import Sequence

from hearth.ranking.scope import Scope
from hearth.store import Database, queries, visits
from hearth.text.terms import terms

HABIT = 2  # a result chosen so often comes first, whatever else is known
_SIMILAR = 0.5  # the share of terms that another query must have in common with this one


class Choices:
    def __init__(self, db: Database, query: str, scope: Scope) -> None:
        asked, its_terms = queries.key_of(query), terms(query)
        self.by_site: dict[str, float] = defaultdict(float)  # for this and similar queries
        self.named_sites: set[str] = set()  # those of them that may be named
        self._times: dict[str, int] = {}
        for choice in visits.choices(db, query, its_terms):
            is_same = choice.query == asked
            likeness = 1.0 if is_same else _overlap(its_terms, terms(choice.query))
            if likeness < _SIMILAR or not scope.admits(choice.topic):
                continue
            self.by_site[choice.site] += (1 if is_same else likeness / 2) * math.log2(
                1 + choice.times
            )
            if is_same:
                self._times[choice.key] = choice.times
            is_hidden = any(map(scope.visibility.hides_topic, (choice.topic, choice.query_topic)))
            if choice.is_filed and not is_hidden and (is_same or choice.topic):
                self.named_sites.add(choice.site)
        self._total = sum(self._times.values())

    def share(self, key: str) -> float:
        """P-Click, from 0 to 1."""
        return self._times.get(key, 0) / (self._total + 0.5)

    def habit(self, key: str) -> int:
        """How often the page was chosen, if often enough to come first; otherwise 0."""
        times = self._times.get(key, 0)
        return times if times >= HABIT else 0


def _overlap(one: Sequence[str], other: Sequence[str]) -> float:
    return len({*one} & {*other}) / (len({*one, *other}) or 1)
