"""When pages were last visited and queries last asked, learned yet or not."""

from collections.abc import Collection

from hearth.store.database import Database


def of_pages(db: Database, keys: Collection[str]) -> dict[str, float]:
    rows = db.rows(
        """SELECT key, max(at) FROM pages JOIN visits ON page_id = pages.id
           WHERE key IN (SELECT value FROM json_each(?)) GROUP BY key""",
        list(keys),
    )
    return dict(rows)


def of_queries(db: Database, keys: Collection[str]) -> dict[str, float]:
    rows = db.rows(
        "SELECT key, last_at FROM queries WHERE key IN (SELECT value FROM json_each(?))", list(keys)
    )
    return dict(rows)
