"""Suggestions from the history: while the user types, and beside a web search."""

from contextlib import suppress
from functools import partial
from urllib.parse import urljoin

from msgspec import Struct

from hearth.errors import HearthError
from hearth.history.finder import page_filter, usage_score
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.store import Database, page_search, pages, queries, visits
from hearth.store.fulltext import matching
from hearth.store.page_search import PageFilter
from hearth.store.pages import Page
from hearth.store.queries import PastQuery
from hearth.text.query_syntax import parse_query
from hearth.text.terms import ENGLISH, stem, terms, words

_CANDIDATES = 400  # the newest, so that a common word costs the same in any size of history
_CANDIDATES_WHILE_TYPING = 30
_SITES, _PAGES = 2, 3
_BYTES_FOR_PAGES = 3


class Destination(Struct):
    url: str
    title: str
    site: str


def pages_read(
    profile: Profile, typed: str, visibility: Visibility, limit: int, language: str = ENGLISH
) -> list[Page]:
    """The best pages that have every word of a web search."""
    db, query = profile.db, parse_query(typed)
    readings = {matching(terms(query.text, each)) for each in (ENGLISH, language)}
    expression = " OR ".join(f"({reading})" for reading in sorted(readings))
    with suppress(HearthError):  # the engine may understand an operator that Hearth does not
        among = page_filter(query, visibility.hidden_from_query(profile.pages_by_topic()))
        found = page_search.newest_matching(db, expression, among, _CANDIDATES)
        scores = page_search.bm25(db, expression, found)
        best = pages.by_id(db, sorted(scores, key=lambda page: (-scores[page], -page))[: 4 * limit])
        return [page for page in best if visibility.may_suggest_page(page, query.text)][:limit]
    return []


def destinations(profile: Profile, typed: str, visibility: Visibility) -> list[Destination]:
    """Sites whose name, and pages whose title, matches what has been typed so far."""
    if len(typed.strip().encode()) < _BYTES_FOR_PAGES:
        return []
    return _sites(profile.db, typed, visibility) + _pages(profile, typed, visibility)


def completions(db: Database, typed: str, visibility: Visibility, limit: int) -> list[str]:
    """Past queries that start with what has been typed."""
    if not typed.strip():
        return []

    def is_shown(query: PastQuery, beside: Visibility) -> bool:
        if not beside.may_suggest(query.topic, query.text, typed):
            return False
        hides = partial(beside.hides_match, text=query.text, query=typed)
        chosen = queries.led_to(db, query.id)
        return not (chosen and all(map(hides, chosen)))

    found = queries.starting_with(db, typed, 4 * limit)
    shown = [query for query in found if is_shown(query, visibility)]
    # A letter or two can look sealed to the classifier without the user meaning anything by them.
    if len(shown) < len(found) and len(typed) >= 5:
        beside = visibility.beside_query(typed)
        shown = [query for query in found if is_shown(query, beside)]
    return [query.text for query in shown[:limit]]


def _sites(db: Database, typed: str, visibility: Visibility) -> list[Destination]:
    start = typed.strip().lower().rpartition("://")[2].removeprefix("www.")
    return [
        Destination(urljoin(url, "/"), site, site)
        for site, url in page_search.sites_starting_with(db, start, _SITES)
        if visibility.may_suggest_site(site, visits.topics_of_site(db, site), start)
    ]


def _pages(profile: Profile, typed: str, visibility: Visibility) -> list[Destination]:
    if not (typed_words := words(typed)):
        return []
    *complete, last = typed_words
    asked = [matching(terms(word)) for word in complete if terms(word)]
    expression = " AND ".join([*asked, f"({matching([stem(last)])} OR {matching([last])} *)"])
    db, among = profile.db, PageFilter(visibility.hidden_from_query(profile.pages_by_topic()))
    found = page_search.newest_matching(
        db, f"title : ({expression})", among, _CANDIDATES_WHILE_TYPING
    )
    usage = page_search.usage(db, found, PageFilter())
    shown = [p for p, use in usage.items() if visibility.may_suggest(use.topic, use.title, typed)]
    best = sorted(shown, key=lambda page: -usage_score(usage[page]))[:_PAGES]
    return [Destination(p.url, p.title or p.site, p.site) for p in pages.by_id(db, best)]
