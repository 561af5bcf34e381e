"""Forgetting what the user deletes from a browser's history, but not what the browser expires.

A browser reports both with the same event, so Hearth tells them apart by the page's last visit.
"""

from typing import Annotated

from msgspec import Meta, Struct

from hearth.learning.forgetting import MAX_URLS, Target, forget, query_key
from hearth.learning.result_pages import own_search, unwrap
from hearth.profile import Profile
from hearth.store import history, queries
from hearth.text.urls import stored_address
from hearth.visit import Moment

# Chromium expires visits after 90 days. Firefox does the same for visits to long addresses.
_TOO_YOUNG_TO_EXPIRE_SECONDS = 85 * 86_400
_LONG_ADDRESS = 255


class Removal(Struct):
    urls: Annotated[list[str], Meta(max_length=MAX_URLS)]
    at: Moment
    history_since: Moment  # the browser still holds a visit from before this


def follow_removal(profile: Profile, removal: Removal) -> None:
    db = profile.db
    pages = {url: address.key for url in removal.urls if (address := stored_address(unwrap(url)))}
    if urls := _deleted(pages, history.last_visits(db, pages.values()), removal):
        forget(profile, Target(urls=urls))

    searches = {url: query_key(text) for url in pages if (text := own_search(url).get("q"))}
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
