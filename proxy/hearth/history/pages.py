"""Searching the user's own pages, and completing a query from past ones."""

import time
from typing import Any

from hearth.engines import TimeRange
from hearth.privacy.budget import INTEREST_PAGES
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
from hearth.store import pages, queries
from hearth.store.pages import Page
from hearth.store.queries import PastQuery
from hearth.text.terms import terms
from hearth.visit import moment

_DAYS: dict[TimeRange, int] = {"day": 1, "week": 7, "month": 31, "year": 366}
_LENSES = 12
# A query that the model could not file may be on anything, so one letter does not bring it up.
_BYTES_FOR_UNFILED = 4


def own_pages(
    profile: Profile,
    text: str,
    visibility: Visibility,
    *,
    within: TimeRange | None = None,
    limit: int,
    offset: int = 0,
) -> list[Page]:
    return pages.containing(
        profile.db,
        terms(text),
        hidden_topics=visibility.hidden_among(profile.pages_by_topic()),
        since=time.time() - _DAYS[within] * 86_400 if within else 0,
        limit=limit,
        offset=offset,
    )


def completions(profile: Profile, typed: str, visibility: Visibility, limit: int) -> list[str]:
    """Past queries that start with what has been typed."""
    if not typed.strip():
        return []
    hides = visibility.hides_topic

    def is_open(query: PastQuery) -> bool:
        if query.topic is None and len(typed.encode()) < _BYTES_FOR_UNFILED:
            return False
        chosen = queries.led_to(profile.db, query.id)
        return not (hides(query.topic) or (chosen and all(map(hides, chosen))))

    found = queries.starting_with(profile.db, typed, 4 * limit)
    unsealed = list(filter(is_open, found))
    # A letter or two can look sealed to the classifier without the user meaning anything by them.
    meant = (
        len(unsealed) < len(found)
        and len(typed) >= 5
        and visibility.beside_query(typed).shows_sealed
    )
    return [query.text for query in (found if meant else unsealed)[:limit]]


def main_interests(profile: Profile) -> list[str]:
    policy, counts = profile.policy(), profile.pages_by_topic()
    shown = [
        topic
        for topic, count in counts.items()
        if count >= INTEREST_PAGES and not (policy.is_sealed(topic) or policy.is_muted(topic))
    ]
    return sorted(shown, key=lambda topic: -counts[topic])[:_LENSES]


def page_as_json(page: Page) -> dict[str, Any]:
    return {
        "url": page.url,
        "title": page.title,
        "content": page.text,
        "topic": page.topic,
        "visited_at": moment(page.last_at),
    }
