"""Reading the pages that have been learned."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from hearth.store.database import Database
from hearth.store.fulltext import matching

# Only the newest matches are looked at, so a common word costs the same in any size of history.
_NEWEST_MATCHES = 400

_PAGE = """SELECT id, key, url, site, title, coalesce(substr(text, 1, 600), ''), topic, last_at
           FROM pages JOIN filings ON filings.page_id = id
           LEFT JOIN page_texts ON page_texts.page_id = id"""


class Page(NamedTuple):
    id: int
    key: str
    url: str
    site: str
    title: str
    text: str  # the first 600 characters
    topic: str | None
    last_at: float


def by_key(db: Database, keys: Collection[str]) -> dict[str, Page]:
    rows = db.rows(f"{_PAGE} WHERE key IN (SELECT value FROM json_each(?))", list(keys))
    return {page.key: page for page in map(Page._make, rows)}


def by_id(db: Database, ids: list[int]) -> list[Page]:
    """In the order asked for."""
    rows = db.rows(f"{_PAGE} WHERE id IN (SELECT value FROM json_each(?))", ids)
    found = {page.id: page for page in map(Page._make, rows)}
    return [found[page_id] for page_id in ids if page_id in found]


def count_by_topic(db: Database) -> dict[str, int]:
    return dict(db.rows("SELECT topic, count(*) FROM filings WHERE topic NOT NULL GROUP BY topic"))


def oldest_model(db: Database, topics: Collection[str]) -> str | None:
    """The version of the model that made the oldest of the filings under these topics."""
    model: str | None = db.value(
        """SELECT model FROM filings WHERE +topic IN (SELECT value FROM json_each(?))
           ORDER BY revision LIMIT 1""",
        list(topics),
    )
    return model


def worths(db: Database) -> Iterator[tuple[str | None, float, float]]:
    """Each learned page's topic, its weight, and the time as of which that weight holds."""
    return db.stream("SELECT topic, worth, last_at FROM filings")


def newest_at_topics(
    db: Database, topics: Collection[str | None], limit: int, offset: int
) -> list[int]:
    """The pages filed at these topics, where None stands for the unfiled."""
    return db.column(
        """SELECT page_id FROM filings WHERE coalesce(topic, '') IN (SELECT value FROM json_each(?))
           ORDER BY last_at DESC, page_id DESC LIMIT ? OFFSET ?""",
        [topic or "" for topic in topics],
        limit,
        offset,
    )


def count_containing(
    db: Database, terms: list[str], topics: Collection[str], *, title_only: bool = False
) -> Counter[str]:
    """Count the pages with all the terms, per topic. Only these topics count towards the limit."""
    return Counter(
        db.column(
            """SELECT topic FROM page_terms CROSS JOIN filings ON page_id = page_terms.rowid
               WHERE page_terms MATCH ? AND +topic IN (SELECT value FROM json_each(?))
               ORDER BY page_terms.rowid DESC LIMIT ?""",
            f"title : ({matching(terms)})" if title_only else matching(terms),
            list(topics),
            _NEWEST_MATCHES,
        )
    )
