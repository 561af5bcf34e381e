"""Answers from the device alone.

Someone may be looking over a shoulder, so nothing sealed shows unless the query is itself sealed or
the user asks.
"""

import time

from hearth.engines import TimeRange
from hearth.privacy.budget import INTEREST_PAGES
from hearth.profile import Profile
from hearth.store import pages, queries
from hearth.store.pages import Page
from hearth.text.terms import terms

_DAYS: dict[TimeRange, int] = {"day": 1, "week": 7, "month": 31, "year": 366}
_LENSES = 12


def is_sealed_query(profile: Profile, text: str) -> bool:
    return profile.policy().is_sealed(profile.topic_of_query(text))


def own_pages(
    profile: Profile,
    text: str,
    *,
    with_sealed: bool,
    within: TimeRange | None = None,
    limit: int,
    offset: int = 0,
) -> list[Page]:
    return pages.containing(
        profile.db,
        terms(text),
        hidden_topics=[] if with_sealed else profile.sealed_topics(),
        since=time.time() - _DAYS[within] * 86_400 if within else 0,
        limit=limit,
        offset=offset,
    )


def completions(profile: Profile, typed: str, limit: int) -> list[str]:
    """Past queries that start with what has been typed."""
    if not typed.strip():
        return []
    policy = profile.policy()
    found = queries.starting_with(profile.db, typed, 4 * limit)
    unsealed = [query for query in found if not policy.is_sealed(query.topic)]
    # A letter or two can look sealed to the classifier without the user meaning anything by them.
    meant = len(unsealed) < len(found) and len(typed) >= 5 and is_sealed_query(profile, typed)
    return [query.text for query in (found if meant else unsealed)[:limit]]


def main_interests(profile: Profile) -> list[str]:
    policy, counts = profile.policy(), profile.pages_by_topic()
    shown = [
        topic
        for topic, count in counts.items()
        if count >= INTEREST_PAGES and not (policy.is_sealed(topic) or policy.is_muted(topic))
    ]
    return sorted(shown, key=lambda topic: -counts[topic])[:_LENSES]
