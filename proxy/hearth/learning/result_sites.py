"""Remembering which sites came up in the user's searches, so that Discover can suggest them.

A search writes nothing itself: that would slow it, and a redirect can provoke one. Its sites wait
in memory until the query is recorded as the user's own, by the search box, a click or a command.
"""

import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

from cachetools import TTLCache

from hearth.learning.intake import PAUSED, Intake
from hearth.profile import Profile
from hearth.store import impressions, queries

TOP_RESULTS = 10
_WAITING_SEARCHES, _WAITING_SECONDS = 40, 15 * 60
_SUBMITTED_SECONDS = 60  # the search box records a query before its results are there


class _Search(NamedTuple):
    at: float
    prominence: dict[str, float]


class ResultSites:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._lock = threading.Lock()
        self._waiting: TTLCache[str, _Search] = TTLCache(_WAITING_SEARCHES, _WAITING_SECONDS)

    def note(self, query: str, results: Sequence[tuple[str, float]]) -> None:
        """Takes each result's site and heat, in the user's order."""
        prominence: dict[str, float] = {}
        for place, (site, heat) in enumerate(results[:TOP_RESULTS]):
            prominence.setdefault(site, (1 + heat) / 2 / (1 + place / 3))
        with self._lock:
            self._waiting[queries.key_of(query)] = _Search(time.time(), prominence)

    def save(self) -> None:
        """Store the sites of the waiting searches that have since been recorded."""
        with self._lock:
            waiting = dict(self._waiting)
        recorded = queries.last_asked(self._profile.db, waiting) if waiting else {}
        for query, recorded_at in recorded.items():
            if recorded_at > waiting[query].at - _SUBMITTED_SECONDS:
                with self._lock:
                    self._waiting.pop(query, None)
                self._store(query, waiting[query])

    def _store(self, query: str, search: _Search) -> None:
        db = self._profile.db
        with db.transaction():
            intake = Intake(self._profile, live=True)
            kept = {
                site: amount
                for site, amount in search.prominence.items()
                if intake.may_keep_site(site, search.at)
            }
            if not PAUSED.get(db):
                impressions.add_result_sites(db, query, kept, search.at)
