"""Forgetting on request, along with a browser, and when things outlast the retention setting."""

import re
import time
from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import astuple

from hearth.errors import HearthError
from hearth.learning.result_pages import own_search, query_of, unwrap
from hearth.profile import Profile
from hearth.store import clock, history, ledger, queries
from hearth.store.erasure import Erasure, Forgotten, erasing
from hearth.store.opinions import Opinion
from hearth.store.sites import require_site
from hearth.text.dates import parse_date
from hearth.text.terms import tidy
from hearth.text.urls import host_of, stored_address, with_scheme
from hearth.topics import DOUBTFUL
from hearth.visit import MAX_QUERY_LENGTH, Moment

MAX_URLS = 5000

_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}
# Chromium expires visits after 90 days. Firefox does the same for visits to long addresses.
_TOO_YOUNG_TO_EXPIRE_SECONDS = 85 * 86_400
_LONG_ADDRESS = 255


class Target(Struct, forbid_unknown_fields=True):
    """What to forget: exactly one of these."""

    url: str | None = None
    urls: Annotated[list[str], Meta(max_length=MAX_URLS)] | None = None
    site: str | None = None  # with its subdomains
    query: Annotated[str, Meta(pattern=r"\S", max_length=MAX_QUERY_LENGTH)] | None = None
    topic: str | None = None  # with all below it
    since: str | float | None = None  # a date, or a span such as 2h
    everything: bool = False


def forget(
    profile: Profile, target: Target, unread: Collection[Opinion] = (), *, dry_run: bool = False
) -> Forgotten:
    """Forget the target in one transaction. The ledger stays, since engines do not forget.

    `unread` are the opinions on the target's topic whose sites or pages were never read.
    """
    if sum(field is not None and field is not False for field in astuple(target)) != 1:
        raise HearthError("Name one thing to forget: url, site, query, topic, since or everything.")
    with erasing(profile.db, dry_run=dry_run) as erasure:
        if target.url is not None:
            _forget_addresses(erasure, [_web_address(target.url)])
        elif target.urls is not None:
            _forget_addresses(erasure, target.urls)
        elif target.site is not None:
            erasure.of_site(require_site(profile.db, target.site, for_forgetting=True))
        elif target.query is not None:
            erasure.of_queries([_query_key(target.query)])
        elif target.topic is not None:
            erasure.of_topic(known_topic(profile, target.topic))
            erasure.of_pages([opinion.key for opinion in unread if opinion.key])
            erasure.of_likings([opinion.site for opinion in unread if not opinion.key])
        elif target.since is not None:
            erasure.since(_past(target.since))
        else:
            erasure.of_everything()
    return erasure.gone


def expire(profile: Profile) -> None:
    """Apply the retention setting and the request log's limits."""
    db, settings = profile.db, profile.config.read().privacy
    with erasing(db) as erasure:
        now = clock.trusted_time(db)
        ledger.expire_requests(db, now, keep_recent=settings.request_log)
        if settings.retention_days:
            erasure.before(now - settings.retention_days * 86_400)
    db.empty_log()  # a long read may have kept an earlier forgetting from emptying it


def _query_key(typed: str) -> str:
    """The key under which a search would have been stored."""
    return queries.key_of(tidy(typed[:MAX_QUERY_LENGTH]))


def _forget_addresses(erasure: Erasure, urls: list[str]) -> None:
    """A browser's history also holds addresses that Hearth never records; those are passed over."""
    targets = [unwrap(url.strip()) for url in urls]
    pages = {url: address.key for url in targets if (address := stored_address(url))}
    erasure.of_pages(list(pages.values()))
    searched = (query_of(url) or own_search(url).get("q") for url in pages)
    erasure.of_queries([_query_key(text) for text in searched if text])


def _web_address(text: str) -> str:
    if host_of(url := with_scheme(text.strip())):
        return url
    raise HearthError("That is not a web address; write it like https://example.org/page.")


def known_topic(profile: Profile, path: str) -> str:
    """A topic that is no longer in the taxonomy can be forgotten while it still has pages."""
    is_stored = path == DOUBTFUL or path in profile.pages_by_topic()
    return path if is_stored else profile.require_topic(path)


def _past(since: str | float) -> float:
    if span := re.fullmatch(r"([0-9]{1,6}) ?([mhdw])", str(since).strip()):
        return time.time() - int(span[1]) * _SECONDS[span[2]]
    start = parse_date(since)
    if start is None or start.timestamp() > time.time():
        raise HearthError('"since" must be in the past, like 2h, 7d or 2026-12-01T09:30:00Z.')
    return start.timestamp()


class Removal(Struct):
    urls: Annotated[list[str], Meta(max_length=MAX_URLS)]
    at: Moment
    history_since: Moment  # the browser still holds a visit from before this


def follow_removal(profile: Profile, removal: Removal) -> None:
    """Forget what the user deletes from a browser's history, but not what the browser expires.

    A browser reports both with the same event, so Hearth tells them apart by the page's last visit.
    """
    db = profile.db
    pages = {url: address.key for url in removal.urls if (address := stored_address(unwrap(url)))}
    if urls := _deleted(pages, history.last_visits(db, pages.values()), removal):
        forget(profile, Target(urls=urls))

    searches = {url: _query_key(text) for url in pages if (text := own_search(url).get("q"))}
    for url in _deleted(searches, queries.last_asked(db, searches.values()), removal):
        forget(profile, Target(query=own_search(url)["q"]))


def _deleted(keys: dict[str, str], last_seen: dict[str, float], removal: Removal) -> list[str]:
    return [
        url
        for url, key in keys.items()
        if key in last_seen and not _may_have_expired(url, last_seen[key], removal)
    ]


def _may_have_expired(url: str, last_visit: float, removal: Removal) -> bool:
    if removal.at.timestamp() - last_visit < _TOO_YOUNG_TO_EXPIRE_SECONDS:
        return False
    # Apart from long addresses, a browser expires its oldest visits first.
    return len(url) > _LONG_ADDRESS or last_visit <= removal.history_since.timestamp()
