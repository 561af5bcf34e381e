"""Sites that came up in the user's searches, as candidates for Discover."""

from collections import defaultdict
from functools import cache

from hearth.store import Database, impressions, queries
from hearth.store.impressions import ResultSite
from hearth.topics import Policy


def searches_by_site(db: Database, policy: Policy) -> dict[str, list[ResultSite]]:
    """The searches in which each site came up, the newest first.

    A search is left out if it is on a sealed or muted subject, or led to a page that is. That holds
    even when the user asks to see sealed subjects.
    """

    @cache
    def is_open(query_id: int, topic: str | None) -> bool:
        topics = {topic, *queries.led_to(db, query_id)}
        return not any(policy.is_sealed(one) or policy.is_muted(one) for one in topics)

    found: dict[str, list[ResultSite]] = defaultdict(list)
    for row in impressions.result_sites(db):
        if row.is_usable and is_open(row.query_id, row.query_topic):
            found[row.site].append(row)
    return dict(found)
