"""The rules that every visit passes before it is stored, wherever it comes from."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from hearth.learning.result_pages import is_redirector, local_visit, own_search, query_of, unwrap
from hearth.profile import Profile
from hearth.store import clock, history, queries
from hearth.store.erasure import erasing
from hearth.store.history import UNDATED, VisitRow
from hearth.store.preferences import Preference
from hearth.store.skiplist import SKIP_LIST
from hearth.store.tombstones import SKEW_SECONDS, Tombstones, page_keys
from hearth.text.terms import tidy
from hearth.text.urls import (
    enclosing_sites,
    is_public_host,
    site_of,
    site_of_key,
    stored_address,
    without_amp_cache,
)
from hearth.visit import MAX_QUERY_LENGTH, Visit

FORGOTTEN = "forgotten earlier"
MAX_TEXT_LENGTH = 1_000_000
KEPT_TEXT_LENGTH = 20_000
_KEPT_TITLE_LENGTH = 300
_READ_LINKS, _KEPT_LINKS = 500, 50
_CLOCK_SLACK = 86_400

PAUSED = Preference("paused", bool, False)


@dataclass
class Tally:
    visits: int = 0
    bookmarks: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by reason

    @property
    def forgotten(self) -> int:
        """How many records were left out because the user once asked to forget them."""
        return self.skipped[FORGOTTEN]

    def totals(self) -> dict[str, int]:
        return {"visits": self.visits, "bookmarks": self.bookmarks, "skipped": self.skipped.total()}


def record(
    profile: Profile,
    visits: Iterable[Visit],
    tally: Tally | None = None,
    *,
    live: bool = False,
    following: bool = False,
    restoring: bool = False,
) -> Tally:
    """Store visits in one transaction; they are on disk when this returns.

    A `live` visit is happening now: it obeys the pause, and is dated now if it has no date.
    When `following` a browser, a visit that is dated now is believed to be new.
    When `restoring`, the skip list does not apply, because the visits were recorded before.
    """
    tally = tally or Tally()
    public = profile.config.read().network.public_origin
    # Drafted before the transaction, so that other writers need not wait for it.
    drafts = [draft(local_visit(visit, public), live=live) for visit in visits]
    with profile.db.large_cache(), profile.db.change():
        clock.observe(profile.db)
        intake = Intake(profile, live=live, following=following, restoring=restoring)
        for entry in map(intake.admit, drafts):
            if isinstance(entry, str):
                tally.skipped[entry] += 1
                continue
            added = history.add(profile.db, entry)
            tally.visits += added == "visit"
            tally.bookmarks += added == "bookmark"
    if intake.from_skipped_sites:
        with erasing(profile.db) as erasure:
            erasure.of_skipped_words(intake.from_skipped_sites)
    return tally


def record_search(profile: Profile, text: str) -> None:
    if not PAUSED.get(profile.db):
        with profile.db.transaction():
            queries.add(profile.db, text, time.time())


def kept_text(visit: Visit) -> tuple[str, str]:
    """A visit's title and text as they are stored."""
    title, text = visit.title or "", visit.text or ""
    return tidy(title[:_KEPT_TITLE_LENGTH]), tidy(text[:KEPT_TEXT_LENGTH])


def draft(visit: Visit, *, live: bool) -> VisitRow | str:
    """Normalise a visit for storing, or return why no profile would store it."""
    undated = round(time.time(), 6) if live else UNDATED
    at = visit.visited_at.timestamp() if visit.visited_at else undated
    url = without_amp_cache(unwrap(visit.url.strip()))
    address = stored_address(url)
    if address is None or not is_public_host(address.site):
        return "not on the public web"
    if is_redirector(url):
        return "that only pass a click on"
    if len(visit.text or "") > MAX_TEXT_LENGTH:
        return f"with more than {MAX_TEXT_LENGTH:,} characters of text"
    if not UNDATED <= at <= time.time() + _CLOCK_SLACK:
        return "dated in the future or before 1970"
    searched, (title, text) = query_of(url), kept_text(visit)
    query = searched or visit.query or query_of(visit.referrer or "") or ""
    linked = (
        () if searched else (_other_site(url, address.site) for url in visit.links[:_READ_LINKS])
    )
    return VisitRow(
        key=address.key,
        url=address.url,
        site=address.site,
        at=at,
        title=title,
        text="" if searched else text,
        bookmark=visit.bookmark,
        seconds=visit.seconds,
        referrer_site=_other_site(visit.referrer, address.site) if visit.referrer else None,
        linked_sites=tuple(filter(None, dict.fromkeys(linked))),
        query=tidy(query[:MAX_QUERY_LENGTH]) if query else None,
        is_results_page=bool(searched),
        rank=visit.rank,
        engine_rank=visit.engine_rank,
        source="live" if live or visit.rank else visit.source,
        searched_on=_searched_on(visit) if query and not searched else None,
    )


class Intake:
    """One profile's rules for visits. Create it inside the transaction, so they cannot change."""

    def __init__(
        self, profile: Profile, *, live: bool, following: bool = False, restoring: bool = False
    ) -> None:
        self.from_skipped_sites: list[VisitRow] = []  # admitted, but without their queries
        self._paused = live and PAUSED.get(profile.db)
        self._skip_list = frozenset() if restoring else SKIP_LIST.get(profile.db)
        self._forgotten = Tombstones(profile.db, from_file=not (live or following))
        days = profile.config.read().privacy.retention_days
        self._oldest = clock.trusted_time(profile.db) - days * 86_400 if days else UNDATED

    def admit(self, entry: VisitRow | str) -> VisitRow | str:
        """A draft as it will be stored, or the reason why it will not be."""
        if self._paused:
            return "made while learning is paused"
        if isinstance(entry, str):
            return entry
        at = entry.at
        sites = enclosing_sites(entry.site)
        sites += [site for site in enclosing_sites(site_of_key(entry.key)) if site not in sites]
        if not self._skip_list.isdisjoint(sites):
            return "on the skip list"
        if UNDATED < at < self._oldest and not entry.bookmark:
            return "older than the retention setting"
        query = entry.query if self._may_keep_query(entry) else None
        is_forgotten = self._forgotten.cover_any(at, page=page_keys(entry.url), site=sites)
        if is_forgotten or (entry.is_results_page and not query):
            if at > time.time() + SKEW_SECONDS:  # or it would pass for new when its date comes
                self._forgotten.add_visit(entry.key, at)
            return FORGOTTEN
        if entry.searched_on and not self._skip_list.isdisjoint(enclosing_sites(entry.searched_on)):
            self.from_skipped_sites.append(entry)
        linked = (site for site in entry.linked_sites if self.may_keep_site(site, at))
        referrer = entry.referrer_site if self.may_keep_site(entry.referrer_site, at) else None
        return entry._replace(
            query=query, referrer_site=referrer, linked_sites=tuple(islice(linked, _KEPT_LINKS))
        )

    def _may_keep_query(self, entry: VisitRow) -> bool:
        site, at = entry.searched_on, entry.at
        if not entry.query or (
            site and not (is_public_host(site) and self.may_keep_site(site, at))
        ):
            return False  # words typed into a site that is not recorded are not recorded either
        return not self._forgotten.cover("query", [queries.key_of(entry.query)], at)

    def may_keep_site(self, site: str | None, at: float) -> bool:
        if site is None:
            return False
        sites = enclosing_sites(site)
        return self._skip_list.isdisjoint(sites) and not self._forgotten.cover("site", sites, at)


def _searched_on(visit: Visit) -> str | None:
    """The site where the search that led to a visit was typed, unless that was Hearth itself."""
    referrer = visit.referrer or ""
    return None if own_search(referrer) else site_of(referrer) or None


def _other_site(url: str, own_site: str) -> str | None:
    """The other site in a link or referrer. Engines are left out, as they link to everything."""
    site, is_engine = site_of(url), query_of(url) or is_redirector(url)
    return site if site != own_site and is_public_host(site) and not is_engine else None
