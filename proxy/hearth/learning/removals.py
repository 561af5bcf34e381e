"""Following what the user deletes from a browser's history, but not what the browser expires.

An extension is told of both in the same words, so the page's last visit has to decide.
"""

from datetime import datetime
from typing import Annotated
from urllib.parse import parse_qsl, urlsplit

from msgspec import Meta, Struct

from hearth.learning.forgetting import MAX_URLS, Target, forget
from hearth.learning.result_pages import unwrap
from hearth.profile import Profile
from hearth.store import last_visits, queries
from hearth.text.terms import tidy
from hearth.text.urls import host_of, page_key, without_secrets

# Chromium expires every visit after 90 days, and Firefox then expires those to long addresses.
_TOO_YOUNG_TO_EXPIRE_SECONDS = 85 * 86_400
_LONG_ADDRESS = 255

Moment = Annotated[datetime, Meta(tz=True)]


class Removal(Struct):
    urls: Annotated[list[str], Meta(max_length=MAX_URLS)]
    at: Moment
    history_since: Moment  # the browser still holds a visit from before this


def follow_removal(profile: Profile, removal: Removal) -> None:
    targets = {url: unwrap(url) for url in removal.urls}
    pages = {url: page_key(without_secrets(to)) for url, to in targets.items() if host_of(to)}
    if urls := _deleted(pages, last_visits.of_pages(profile.db, pages.values()), removal):
        forget(profile, Target(urls=urls))

    searches = {url: queries.key_of(text) for url in pages if (text := _own_query(url))}
    for url in _deleted(searches, last_visits.of_queries(profile.db, searches.values()), removal):
        forget(profile, Target(query=_own_query(url)))


def _own_query(url: str) -> str:
    """What one of Hearth's own results pages was asked; empty for any other address."""
    parts = urlsplit(url)
    is_own = (parts.hostname, parts.path) == ("127.0.0.1", "/search")
    return tidy(dict(parse_qsl(parts.query)).get("q", "")) if is_own else ""


def _deleted(keys: dict[str, str], last_seen: dict[str, float], removal: Removal) -> list[str]:
    return [
        url
        for url, key in keys.items()
        if key in last_seen and not _may_have_expired(url, last_seen[key], removal)
    ]


def _may_have_expired(url: str, last_visit: float, removal: Removal) -> bool:
    if removal.at.timestamp() - last_visit < _TOO_YOUNG_TO_EXPIRE_SECONDS:
        return False
    # Long addresses apart, the oldest go first: none expires while an older visit remains.
    return len(url) > _LONG_ADDRESS or last_visit <= removal.history_since.timestamp()
