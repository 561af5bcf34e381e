"""Clicks, referrers and links: the edges of the user's graph, and where heat enters it."""

from typing import NamedTuple

from hearth.store import queries
from hearth.store.database import Database
from hearth.store.fulltext import matching

_SIMILAR_QUERIES = 50
_CHOICES = 500
_PAGES_PER_SITE = 50


class Choice(NamedTuple):
    """A page that the user went to from a search."""

    query: str  # its key
    key: str
    site: str
    topic: str | None
    query_topic: str | None
    is_filed: bool  # until both are, either might be sealed
    times: int


def choices(db: Database, query: str, terms: list[str]) -> list[Choice]:
    """What was chosen for this query, and for the newest ones that share a term with it."""
    rows = db.rows(
        """WITH asked(id) AS (
               SELECT id FROM queries WHERE key = ?1
               UNION SELECT * FROM (SELECT rowid FROM query_terms WHERE query_terms MATCH ?2
                                    ORDER BY rowid DESC LIMIT ?3))
           SELECT queries.key, pages.key, site, filings.topic, queries.topic,
                  filings.reader NOT NULL AND queries.reader NOT NULL, count(*)
           FROM asked CROSS JOIN visits ON visits.query_id = asked.id
           CROSS JOIN queries ON queries.id = asked.id
           CROSS JOIN pages ON pages.id = visits.page_id AND pages.query_id IS NULL
           LEFT JOIN filings ON filings.page_id = pages.id
           GROUP BY asked.id, pages.id
           ORDER BY queries.key = ?1 DESC, count(*) DESC, pages.id DESC LIMIT ?4""",
        *(queries.key_of(query), matching(terms, "OR"), _SIMILAR_QUERIES, _CHOICES),
    )
    return [Choice(*row) for row in rows]


def clicks(db: Database, limit: int) -> list[tuple[int, str, int]]:
    """(query id, site, times chosen), for the newest queries."""
    return db.rows(
        """SELECT visits.query_id, site, count(*) FROM visits CROSS JOIN pages ON id = page_id
           WHERE visits.query_id IS NOT NULL AND pages.query_id IS NULL
           GROUP BY 1, 2 ORDER BY 1 DESC, 2 LIMIT ?""",
        limit,
    )


def referrals(db: Database, limit: int) -> list[tuple[str, str, int]]:
    """(site left, site reached, times), the most travelled first."""
    return db.rows(
        """SELECT referrer_site, site, count(*) FROM visits CROSS JOIN pages ON id = page_id
           WHERE +referrer_site IS NOT NULL AND visits.query_id IS NULL
           GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT ?""",
        limit,
    )


def links(db: Database, limit: int) -> list[tuple[str, str, int]]:
    """(site, site that it links to, pages that do), over the newest links."""
    return db.rows(
        """SELECT pages.site, newest.site, count(*)
           FROM (SELECT * FROM links ORDER BY page_id DESC LIMIT ?) AS newest
           CROSS JOIN pages ON id = page_id GROUP BY 1, 2""",
        limit,
    )


def topics_of_site(db: Database, site: str) -> list[str | None]:
    """Where each of the site's newest pages is filed."""
    return db.column(
        """SELECT topic FROM pages CROSS JOIN filings ON page_id = id
           WHERE site = ? ORDER BY id DESC LIMIT ?""",
        site,
        _PAGES_PER_SITE,
    )
