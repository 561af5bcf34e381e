"""The sitting: what the user has read and searched for in the last half hour."""

from typing import NamedTuple

from hearth.heat.sites import SITTING_SECONDS
from hearth.ranking.scope import Scope
from hearth.store import Database, queries, recent
from hearth.store.queries import PastQuery

PAGES = 8
QUERIES = 3


class Sitting(NamedTuple):
    """Both lists are newest first."""

    since: float
    page_ids: list[int]
    queries: list[PastQuery]


def current_sitting(db: Database, query: str, scope: Scope, now: float) -> Sitting:
    since = now - SITTING_SECONDS
    earlier = recent.queries_since(db, since, queries.key_of(query), QUERIES)
    admitted = [past for past in earlier if scope.admits(past.topic)]
    return Sitting(since, recent.pages_since(db, since, PAGES), admitted)
