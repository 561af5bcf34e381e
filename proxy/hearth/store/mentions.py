"""How many pages contain a query's words, per topic: all that the gate learns of their content."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from hearth.store.database import Database
from hearth.store.fulltext import matching

_NEWEST = 400  # so that a common word costs the same in any size of history


class Mentions(NamedTuple):
    pages: Mapping[str, int]  # all of them, with the words or without
    anywhere: Counter[str]
    in_title: Counter[str]

    def share(self, topic: str) -> float:
        return self.anywhere[topic] / self.pages[topic]


def count(db: Database, terms: list[str], pages: Mapping[str, int]) -> Mentions:
    """Topics that are not in `pages` take no part at all: they do not even use up the limit."""

    def by_topic(expression: str) -> Counter[str]:
        return Counter(
            db.column(
                """SELECT topic FROM page_terms CROSS JOIN filings ON page_id = page_terms.rowid
                   WHERE page_terms MATCH ? AND +topic IN (SELECT value FROM json_each(?))
                   ORDER BY page_terms.rowid DESC LIMIT ?""",
                expression,
                list(pages),
                _NEWEST,
            )
        )

    return Mentions(pages, by_topic(matching(terms)), by_topic(f"title : ({matching(terms)})"))
