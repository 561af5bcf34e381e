"""Reading the visits as a graph: results chosen for queries, referrers between sites, and links."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from hearth.store.database import Database
from hearth.store.fulltext import matching
from hearth.store.queries import PastQuery, key_of
from hearth.text.urls import enclosing_sites

_SIMILAR_QUERIES = 50
_CHOICES = 500
_PAGES_PER_SITE = 50
_SHARING_A_TERM = """SELECT id FROM queries WHERE key = ?1 UNION SELECT * FROM (
    SELECT rowid FROM query_terms WHERE query_terms MATCH ?2 ORDER BY rowid DESC LIMIT ?3)"""


class ChosenPage(NamedTuple):
    """A page that the user went to from a search."""

    query: str  # its key
    key: str
    site: str
    topic: str | None
    query_topic: str | None
    is_filed: bool  # both page and query are; until then either might be sealed
    times: int


def choices(db: Database, query: str, terms: list[str]) -> list[ChosenPage]:
    """What was chosen for this query, and for the newest ones that share a term with it."""
    rows = db.rows(
        f"""WITH asked(id) AS ({_SHARING_A_TERM})
           SELECT queries.key, pages.key, site, filings.topic, queries.topic,
                  filings.model NOT NULL AND queries.model NOT NULL, count(*)
           FROM asked CROSS JOIN visits ON visits.query_id = asked.id
           CROSS JOIN queries ON queries.id = asked.id
           CROSS JOIN pages ON pages.id = visits.page_id AND pages.query_id IS NULL
           LEFT JOIN filings ON filings.page_id = pages.id
           GROUP BY asked.id, pages.id
           ORDER BY queries.key = ?1 DESC, count(*) DESC, pages.id DESC LIMIT ?4""",
        key_of(query),
        matching(terms, "OR"),
        _SIMILAR_QUERIES,
        _CHOICES,
    )
    return [ChosenPage(*row) for row in rows]


def clicks(db: Database, limit: int) -> list[tuple[int, str, int]]:
    """(query id, site, times chosen), for the newest queries."""
    return db.rows(
        """SELECT visits.query_id, site, count(*) FROM visits CROSS JOIN pages ON id = page_id
           WHERE visits.query_id IS NOT NULL AND pages.query_id IS NULL
           GROUP BY 1, 2 ORDER BY 1 DESC, 2 LIMIT ?""",
        limit,
    )


def referrals(db: Database, limit: int) -> list[tuple[str, str, int]]:
    """(referring site, visited site, times), most frequent first."""
    return db.rows(
        """SELECT referrer_site, site, count(*) FROM visits CROSS JOIN pages ON id = page_id
           WHERE +referrer_site IS NOT NULL AND visits.query_id IS NULL
           GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT ?""",
        limit,
    )


def site_links(db: Database, limit: int) -> list[tuple[str, str, int]]:
    """(site, site that it links to, pages that do), over the newest links."""
    return db.rows(
        """SELECT pages.site, newest.site, count(*)
           FROM (SELECT * FROM links ORDER BY page_id DESC LIMIT ?) AS newest
           CROSS JOIN pages ON id = page_id GROUP BY 1, 2""",
        limit,
    )


def topics_of_site(db: Database, site: str) -> Counter[str | None]:
    """How many of the site's newest pages are filed under each topic."""
    return Counter(
        db.column(
            """SELECT topic FROM pages CROSS JOIN filings ON page_id = id
           WHERE site = ? ORDER BY id DESC LIMIT ?""",
            site,
            _PAGES_PER_SITE,
        )
    )


class ClickEdge(NamedTuple):
    """An edge of the click graph. Both ends are filed, since until then either might be sealed."""

    query_id: int
    query: str
    query_topic: str | None
    is_dismissed: bool
    page_id: int
    site: str
    topic: str | None
    times: int


class ClickRanks(NamedTuple):
    at: float
    rank: int
    engine_rank: int


def edges_from_queries(db: Database, query_ids: Collection[int], limit: int) -> list[ClickEdge]:
    return _edges(db, "visits.query_id", query_ids, limit)


def edges_to_pages(db: Database, page_ids: Collection[int], limit: int) -> list[ClickEdge]:
    return _edges(db, "visits.page_id", page_ids, limit)


def _edges(db: Database, end: str, ids: Collection[int], limit: int) -> list[ClickEdge]:
    rows = db.rows(
        f"""SELECT queries.id, queries.text, queries.topic,
                   queries.id IN (SELECT query_id FROM dismissed_queries),
                   pages.id, site, filings.topic, count(*)
            FROM (SELECT visits.query_id, page_id
                  FROM json_each(?) CROSS JOIN visits ON {end} = value
                  WHERE visits.query_id NOT NULL LIMIT ?) AS edge
            CROSS JOIN queries ON queries.id = edge.query_id AND queries.model NOT NULL
            CROSS JOIN pages ON pages.id = edge.page_id AND pages.query_id IS NULL
            CROSS JOIN filings ON filings.page_id = pages.id
            GROUP BY queries.id, pages.id""",
        list(ids),
        limit,
    )
    return [ClickEdge(*row) for row in rows]


def queries_sharing(db: Database, text: str, terms: list[str], limit: int) -> list[PastQuery]:
    """The same query, and the newest ones that share a term with it."""
    rows = db.rows(
        f"SELECT id, text, topic FROM queries WHERE id IN ({_SHARING_A_TERM})",
        key_of(text),
        matching(terms, "OR"),
        limit,
    )
    return [PastQuery(*row) for row in rows]


def newest_queries(db: Database, limit: int) -> list[PastQuery]:
    """The queries that led to a visit, newest first."""
    rows = db.rows(
        """SELECT id, text, topic FROM queries
           WHERE EXISTS (SELECT 1 FROM visits WHERE query_id = id) ORDER BY id DESC LIMIT ?""",
        limit,
    )
    return [PastQuery(*row) for row in rows]


def newest_ranks(db: Database, limit: int) -> list[ClickRanks]:
    rows = db.rows(
        """SELECT at, rank, engine_rank FROM visits WHERE rank + engine_rank NOT NULL
           ORDER BY at DESC LIMIT ?""",
        limit,
    )
    return [ClickRanks(*row) for row in rows]


class SiteVisit(NamedTuple):
    at: float
    page_id: int
    site: str
    topic: str | None


def newest(db: Database, limit: int) -> list[SiteVisit]:
    """Visits to filed pages, newest first."""
    rows = db.rows(
        """SELECT at, id, site, topic
           FROM (SELECT at, page_id FROM visits ORDER BY at DESC LIMIT ?) AS newest
           CROSS JOIN pages ON id = newest.page_id AND query_id IS NULL
           CROSS JOIN filings ON filings.page_id = id ORDER BY at DESC, id""",
        limit,
    )
    return [SiteVisit(*row) for row in rows]


def page_links(db: Database, page_ids: Collection[int], limit: int) -> list[tuple[int, str]]:
    """(page, site that it links to), with pages in the order given."""
    return db.rows(
        "SELECT page_id, site FROM json_each(?) CROSS JOIN links ON page_id = value LIMIT ?",
        list(page_ids),
        limit,
    )


def visited_sites(db: Database, sites: Collection[str]) -> set[str]:
    read = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM pages WHERE site = value)"
    return set(db.column(read, list(sites)))


def all_sites(db: Database) -> list[str]:
    return db.column("SELECT DISTINCT site FROM pages")


def topics_by_site(db: Database, sites: Collection[str]) -> dict[str, Counter[str | None]]:
    """For each of these sites, with its subdomains, how many pages are filed under each topic."""
    found: dict[str, Counter[str | None]] = {site: Counter() for site in sites}
    counts = """SELECT site, topic, count(*) FROM pages CROSS JOIN filings ON page_id = id
                WHERE topic NOT NULL GROUP BY site, topic"""
    for site, topic, count in db.stream(counts) if sites else ():
        for name in found.keys() & enclosing_sites(site):
            found[name][topic] += count
    return found
