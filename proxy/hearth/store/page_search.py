"""The queries behind a search of the user's own pages."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hearth.store.database import Database

_AMONG = "IN (SELECT value FROM json_each(?))"
_ON_SITES = """(SELECT pages.id FROM json_each(?) CROSS JOIN pages
                WHERE site = value OR substr(site, -length(value) - 1) = '.' || value)"""
_INDEXED = "(SELECT rowid FROM page_terms WHERE page_terms MATCH ?)"


@dataclass(frozen=True)
class PageFilter:
    hidden_topics: Collection[str] = ()
    sites: Collection[str] = ()  # each with its subdomains
    excluded_sites: Collection[str] = ()
    required: str | None = None  # FTS5 expressions
    excluded: str | None = None
    start: float = 0
    end: float = math.inf

    def as_sql(self) -> tuple[str, list[object]]:
        """A condition on a row of `filings`, with its parameters."""
        conditions: list[tuple[str, object]] = [
            (f"coalesce(topic, '') NOT {_AMONG}", list(self.hidden_topics)),
            (f"+filings.page_id IN {_ON_SITES}", list(self.sites)),
            (f"filings.page_id NOT IN {_ON_SITES}", list(self.excluded_sites)),
            (f"+filings.page_id IN {_INDEXED}", self.required),
            (f"filings.page_id NOT IN {_INDEXED}", self.excluded),
        ]
        used = {sql: [value] for sql, value in conditions if value}
        if self.start or self.end < math.inf:
            seen = """(last_at >= ? AND last_at < ? OR EXISTS (
                SELECT 1 FROM visits AS seen
                WHERE seen.page_id = filings.page_id AND at > 0 AND at >= ? AND at < ?))"""
            used[seen] = [self.start, self.end, self.start, self.end]
        return " AND ".join(used) or "1", [value for values in used.values() for value in values]


class Usage(NamedTuple):
    title: str
    topic: str | None
    worth: float  # as of `last_at`
    last_at: float


def newest_matching(db: Database, expression: str, among: PageFilter, limit: int) -> list[int]:
    condition, values = among.as_sql()
    return db.column(
        f"""SELECT page_id FROM page_terms CROSS JOIN filings ON page_id = page_terms.rowid
            WHERE page_terms MATCH ? AND {condition} ORDER BY page_terms.rowid DESC LIMIT ?""",
        expression,
        *values,
        limit,
    )


def bm25(db: Database, expression: str, page_ids: Collection[int]) -> dict[int, float]:
    """BM25 of the given pages that match; higher is better. The title has four times the weight."""
    # The `+` makes FTS5 scan the matches once, not recompute term weights for each page.
    return dict(
        db.rows(
            f"""SELECT rowid, -bm25(page_terms, 4, 1) FROM page_terms
                WHERE page_terms MATCH ? AND rowid >= ? AND +rowid {_AMONG}""",
            expression,
            min(page_ids, default=0),
            list(page_ids),
        )
    )


def titled(db: Database, words: list[str], among: PageFilter, limit: int) -> list[int]:
    """Pages with these ASCII words in a row in the title, shortest first. It reads every title."""
    condition, values = among.as_sql()
    return db.column(
        f"""SELECT id FROM pages CROSS JOIN filings ON page_id = id
            WHERE ' ' || lower(title) || ' ' GLOB ? AND {condition}
            ORDER BY length(title), id DESC LIMIT ?""",
        "[^a-z0-9]".join(["*", *words, "*"]),
        *values,
        limit,
    )


def usage(db: Database, page_ids: Collection[int], among: PageFilter) -> dict[int, Usage]:
    """The usage of those given pages that pass the filter."""
    condition, values = among.as_sql()
    rows = db.rows(
        f"""SELECT id, title, topic, worth, last_at FROM filings CROSS JOIN pages ON id = page_id
            WHERE page_id {_AMONG} AND {condition}""",
        list(page_ids),
        *values,
    )
    return {page_id: Usage(*rest) for page_id, *rest in rows}


def visits_newest_first(db: Database, among: PageFilter) -> Iterator[tuple[int, float]]:
    """(page, time) for each dated visit."""
    condition, values = among.as_sql()
    on_sites = f"visits.page_id IN {_ON_SITES}" if among.sites else "?"  # avoids a full scan
    return db.stream(
        f"""SELECT visits.page_id, at FROM visits CROSS JOIN filings USING (page_id)
            WHERE {on_sites} AND at > 0 AND at >= ? AND at < ? AND {condition} ORDER BY at DESC""",
        list(among.sites) or True,
        among.start,
        among.end,
        *values,
    )


def texts(db: Database, page_ids: Collection[int]) -> dict[int, str]:
    return dict(
        db.rows(f"SELECT page_id, text FROM page_texts WHERE page_id {_AMONG}", [*page_ids])
    )


def sites_starting_with(db: Database, start: str, limit: int) -> list[tuple[str, str]]:
    """(site, the address of one of its pages), ordered by pages among the first 1,000 matches."""
    return db.rows(
        """SELECT busiest.site, url FROM (
               SELECT site, max(id) AS page_id
               FROM (SELECT site, id FROM pages WHERE site >= ?1 AND site < ?1 || char(1114111)
                     LIMIT 1000)
               GROUP BY site ORDER BY count(*) DESC, site LIMIT ?2
           ) AS busiest CROSS JOIN pages ON id = page_id""",
        start,
        limit,
    )


def indexed_terms(db: Database) -> list[str]:
    db.run(
        """CREATE VIRTUAL TABLE IF NOT EXISTS temp.page_vocabulary
           USING fts5vocab (main, page_terms, row)"""
    )
    return db.column("SELECT term FROM page_vocabulary")


def terms_filed_since(db: Database, revision: int) -> set[str]:
    rows = db.stream(
        """SELECT title, text FROM filings CROSS JOIN page_terms ON page_terms.rowid = page_id
           WHERE revision > ?""",
        revision,
    )
    return {term for row in rows for column in row for term in column.split()}
