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
    vectors: tuple[bytes | None, ...]  # None unless the given reader made it


def filed_since(db: Database, revision: int, reader: str | None) -> Iterator[Filed]:
    # Reading everything in table order decrypts each page of the file once.
    changed = "revision > ?2" if revision >= 0 else "+revision > ?2"
    rows = db.stream(
        f"""SELECT filings.page_id, topic, worth, last_at, vector FROM filings
            LEFT JOIN page_vectors ON page_vectors.page_id = filings.page_id AND reader = ?1
            WHERE {changed}""",
        reader,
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
