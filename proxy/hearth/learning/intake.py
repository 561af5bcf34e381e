"""The rules that every visit passes before it is stored, wherever it comes from."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from hearth.learning.result_pages import query_of, unwrap
from hearth.profile import Profile
from hearth.store import history, queries
from hearth.store.history import UNDATED, Entry
from hearth.store.preferences import Preference
from hearth.store.skiplist import SKIP_LIST
from hearth.store.tombstones import Tombstones
from hearth.text.terms import tidy
from hearth.text.urls import enclosing_sites, is_public, page_key, site_of, without_secrets
from hearth.visit import MAX_QUERY_LENGTH, Visit

MAX_TEXT_LENGTH = 1_000_000
KEPT_TEXT_LENGTH = 20_000
_KEPT_TITLE_LENGTH = 300
_KEPT_LINKS = 50
_CLOCK_SLACK = 86_400

PAUSED = Preference("paused", bool, False)


@dataclass
class Tally:
    visits: int = 0
    bookmarks: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by reason

    def totals(self) -> dict[str, int]:
        return {"visits": self.visits, "bookmarks": self.bookmarks, "skipped": self.skipped.total()}


def record(
    profile: Profile, visits: Iterable[Visit], tally: Tally | None = None, *, live: bool = False
) -> Tally:
    """Store visits in one transaction; they are on disk when this returns.

    A `live` visit is happening now: it obeys the pause, and without a date it gets the present.
    """
    tally = tally or Tally()
    with profile.db.change():
        intake = Intake(profile, live=live)
        for visit in visits:
            entry = intake.admit(visit)
            if isinstance(entry, str):
                tally.skipped[entry] += 1
                continue
            added = history.add(profile.db, entry)
            tally.visits += added == "visit"
            tally.bookmarks += added == "bookmark"
    return tally


def record_search(profile: Profile, text: str) -> None:
    if not PAUSED.get(profile.db):
        with profile.db.transaction():
            queries.add(profile.db, text, time.time())


def kept_text(visit: Visit) -> tuple[str, str]:
    """A visit's title and text as they are stored."""
    title, text = visit.title or "", visit.text or ""
    return tidy(title[:_KEPT_TITLE_LENGTH]), tidy(text[:KEPT_TEXT_LENGTH])


class Intake:
    def __init__(self, profile: Profile, *, live: bool) -> None:
        self._live = live
        self._paused = live and PAUSED.get(profile.db)
        self._skip_list = SKIP_LIST.get(profile.db)
        self._forgotten = Tombstones(profile.db)
        days = profile.config.read().privacy.retention_days
        self._oldest = time.time() - days * 86_400 if days else UNDATED

    def admit(self, visit: Visit) -> Entry | str:
        """The visit as it will be stored, or the reason why it will not be."""
        at = visit.visited_at.timestamp() if visit.visited_at else self._default_time()
        url = unwrap(visit.url.strip())
        if reason := self._refusal(visit, url, at):
            return reason
        searched = query_of(url)
        url = without_secrets(url)
        key, site = page_key(url), site_of(url)
        query = self._query(searched or visit.query or query_of(visit.referrer or ""), at)
        if self._is_forgotten(key, site, at) or (searched and not query):
            return "forgotten earlier"
        title, text = kept_text(visit)
        linked = filter(None, (self._other_site(link, site, at) for link in visit.links[:500]))
        return Entry(
            *(key, url, site, at),
            title=title,
            text="" if searched else text,
            bookmark=visit.bookmark,
            seconds=visit.seconds,
            referrer_site=self._other_site(visit.referrer or "", site, at),
            linked_sites=() if searched else tuple(dict.fromkeys(linked))[:_KEPT_LINKS],
            query=query,
            is_results_page=bool(searched),
            rank=visit.rank,
            engine_rank=visit.engine_rank,
        )

    def _default_time(self) -> float:
        return round(time.time(), 6) if self._live else UNDATED

    def _refusal(self, visit: Visit, url: str, at: float) -> str | None:
        if self._paused:
            return "made while learning is paused"
        if not is_public(url):
            return "not on the public web"
        if self._is_skipped(site_of(url)):
            return "on the skip list"
        if len(visit.text or "") > MAX_TEXT_LENGTH:
            return f"with more than {MAX_TEXT_LENGTH:,} characters of text"
        if not UNDATED <= at <= time.time() + _CLOCK_SLACK:
            return "dated in the future or before 1970"
        if UNDATED < at < self._oldest and not visit.bookmark:
            return "older than the retention setting"
        return None

    def _is_skipped(self, site: str) -> bool:
        return not self._skip_list.isdisjoint(enclosing_sites(site))

    def _is_forgotten(self, key: str, site: str, at: float) -> bool:
        return (
            self._forgotten.cover("time", [""], at)
            or self._forgotten.cover("page", [key], at)
            or self._forgotten.cover("site", enclosing_sites(site), at)
        )

    def _query(self, text: str | None, at: float) -> str | None:
        text = tidy((text or "")[:MAX_QUERY_LENGTH])
        if not text or self._forgotten.cover("query", [queries.key_of(text)], at):
            return None
        return text

    def _other_site(self, url: str, own_site: str, at: float) -> str | None:
        """The far end of an edge in the graph. An engine leads everywhere, and so says nothing."""
        site = site_of(url)
        if site == own_site or not is_public(url) or self._is_skipped(site) or query_of(url):
            return None
        return None if self._forgotten.cover("site", enclosing_sites(site), at) else site
