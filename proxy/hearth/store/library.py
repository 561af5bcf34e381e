"""What ranking reads about learned pages: in bulk, and for one query."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from hearth.store.database import Database
from hearth.store.fulltext import matching

_BATCH = 2048


class Filed(NamedTuple):
    """A batch of pages, by column."""

    ids: tuple[int, ...]
    topics: tuple[str | None, ...]
    worths: tuple[float, ...]
    last_ats: tuple[float, ...]
    vectors: tuple[bytes | None, ...]  # None unless the given model encoded the page


def filed_since(db: Database, revision: int, model: str | None) -> Iterator[Filed]:
    # Reading everything in table order decrypts each page of the file once.
    changed = "revision > ?2" if revision >= 0 else "+revision > ?2"
    rows = db.stream(
        f"""SELECT filings.page_id, topic, worth, last_at, vector FROM filings
            LEFT JOIN page_vectors ON page_vectors.page_id = filings.page_id AND model = ?1
            WHERE {changed}""",
        model,
        revision,
    )
    while batch := list(islice(rows, _BATCH)):
        yield Filed(*zip(*batch, strict=True))


def newest_containing(db: Database, terms: list[str], limit: int) -> list[int]:
    return db.column(
        "SELECT rowid FROM page_terms WHERE page_terms MATCH ? ORDER BY rowid DESC LIMIT ?",
        matching(terms),
        limit,
    )


def best_containing_any(db: Database, terms: list[str], limit: int) -> list[int]:
    """The best matches among the newest, so a common word costs the same in any history."""
    return db.column(
        """SELECT id FROM (SELECT rowid AS id, bm25(page_terms) AS score FROM page_terms
                           WHERE page_terms MATCH ?1 ORDER BY rowid DESC LIMIT 20 * ?2)
           ORDER BY score, id LIMIT ?2""",
        matching(terms, "OR"),
        limit,
    )


def count_filed_since(db: Database, revision: int) -> int:
    return int(db.value("SELECT count(*) FROM filings WHERE revision > ?", revision))


def addresses(db: Database, page_ids: list[int]) -> dict[int, tuple[str, str]]:
    """Each page's site and key."""
    rows = db.rows(
        "SELECT id, site, key FROM pages WHERE id IN (SELECT value FROM json_each(?))", page_ids
    )
    return {page_id: (site, key) for page_id, site, key in rows}
