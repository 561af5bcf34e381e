"""The results that the user chose: which search led to which page, and from what position."""

from collections.abc import Collection
from typing import NamedTuple

from hearth.store.database import Database
from hearth.store.fulltext import matching
from hearth.store.queries import PastQuery, key_of


class Click(NamedTuple):
    """An edge of the click graph. Both ends are filed, since until then either might be sealed."""

    query_id: int
    query: str
    query_topic: str | None
    is_dismissed: bool
    page_id: int
    site: str
    topic: str | None
    times: int


class Ranks(NamedTuple):
    at: float
    rank: int
    engine_rank: int


class Choice(NamedTuple):
    page_key: str
    at: float
    ranked: bool  # on Hearth's own results page, for certain


def since(db: Database, at: float) -> list[Choice]:
    rows = db.rows(
        """SELECT key, at, rank IS NOT NULL FROM visits JOIN pages ON pages.id = page_id
           WHERE at > ? AND visits.query_id IS NOT NULL AND pages.query_id IS NULL""",
        at,
    )
    return [Choice(*row) for row in rows]


def from_queries(db: Database, query_ids: Collection[int], limit: int) -> list[Click]:
    return _edges(db, "visits.query_id", query_ids, limit)


def to_pages(db: Database, page_ids: Collection[int], limit: int) -> list[Click]:
    return _edges(db, "visits.page_id", page_ids, limit)


def _edges(db: Database, end: str, ids: Collection[int], limit: int) -> list[Click]:
    rows = db.rows(
        f"""SELECT queries.id, queries.text, queries.topic,
                   queries.id IN (SELECT query_id FROM dismissed_queries),
                   pages.id, site, filings.topic, count(*)
            FROM (SELECT visits.query_id, page_id
                  FROM json_each(?) CROSS JOIN visits ON {end} = value
                  WHERE visits.query_id NOT NULL LIMIT ?) AS edge
            CROSS JOIN queries ON queries.id = edge.query_id AND queries.reader NOT NULL
            CROSS JOIN pages ON pages.id = edge.page_id AND pages.query_id IS NULL
            CROSS JOIN filings ON filings.page_id = pages.id
            GROUP BY queries.id, pages.id""",
        list(ids),
        limit,
    )
    return [Click(*row) for row in rows]


def queries_sharing(db: Database, text: str, terms: list[str], limit: int) -> list[PastQuery]:
    """This very query, and the newest ones that share a term with it."""
    rows = db.rows(
        """SELECT id, text, topic FROM queries WHERE id IN (
               SELECT id FROM queries WHERE key = ?
               UNION SELECT * FROM (SELECT rowid FROM query_terms WHERE query_terms MATCH ?
                                    ORDER BY rowid DESC LIMIT ?))""",
        *(key_of(text), matching(terms, "OR"), limit),
    )
    return [PastQuery(*row) for row in rows]


def newest_queries(db: Database, limit: int) -> list[PastQuery]:
    """Those that led to a visit, newest first."""
    rows = db.rows(
        """SELECT id, text, topic FROM queries
           WHERE EXISTS (SELECT 1 FROM visits WHERE query_id = id) ORDER BY id DESC LIMIT ?""",
        limit,
    )
    return [PastQuery(*row) for row in rows]


def newest_ranks(db: Database, limit: int) -> list[Ranks]:
    rows = db.rows(
        """SELECT at, rank, engine_rank FROM visits WHERE rank + engine_rank NOT NULL
           ORDER BY at DESC LIMIT ?""",
        limit,
    )
    return [Ranks(*row) for row in rows]
