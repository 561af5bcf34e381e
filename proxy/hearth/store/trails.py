"""Where the user has been, site by site, and where those pages point."""

from collections.abc import Collection
from typing import NamedTuple

from hearth.store.database import Database


class Step(NamedTuple):
    at: float
    page_id: int
    site: str
    topic: str | None


def newest(db: Database, limit: int) -> list[Step]:
    """Visits to filed pages, newest first."""
    rows = db.rows(
        """SELECT at, id, site, topic
           FROM (SELECT at, page_id FROM visits ORDER BY at DESC LIMIT ?) AS newest
           CROSS JOIN pages ON id = newest.page_id AND query_id IS NULL
           CROSS JOIN filings ON filings.page_id = id ORDER BY at DESC, id""",
        limit,
    )
    return [Step(*row) for row in rows]


def links(db: Database, page_ids: Collection[int], limit: int) -> list[tuple[int, str]]:
    """(page, site that it links to), with pages in the order given."""
    return db.rows(
        "SELECT page_id, site FROM json_each(?) CROSS JOIN links ON page_id = value LIMIT ?",
        list(page_ids),
        limit,
    )


def visited(db: Database, sites: Collection[str]) -> set[str]:
    return set(
        db.column(
            "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM pages WHERE site = value)",
            list(sites),
        )
    )


def topics_by_site(db: Database) -> list[tuple[str, str]]:
    """Each site with each topic that a page of it is filed under."""
    return db.rows(
        """SELECT DISTINCT site, topic FROM pages CROSS JOIN filings ON page_id = id
           WHERE topic NOT NULL"""
    )
