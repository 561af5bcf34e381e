"""The recommended searches and sites that the user has dismissed."""

import time

from hearth.store.database import Database
from hearth.store.queries import PastQuery, key_of


def sites(db: Database) -> dict[str, float]:
    """Each site and when it was dismissed, newest first."""
    return dict(db.rows("SELECT site, at FROM dismissed_sites ORDER BY at DESC"))


def queries(db: Database) -> list[PastQuery]:
    rows = db.rows(
        """SELECT id, text, topic FROM dismissed_queries CROSS JOIN queries ON id = query_id
           WHERE model NOT NULL ORDER BY key"""
    )
    return [PastQuery(*row) for row in rows]


def set_site(db: Database, site: str, *, dismissed: bool) -> None:
    with db.change():
        db.run("DELETE FROM dismissed_sites WHERE site = ?", site)
        if dismissed:
            add_site(db, site, time.time())


def add_site(db: Database, site: str, at: float) -> None:
    db.run("INSERT OR IGNORE INTO dismissed_sites VALUES (?, ?)", site, at)


def set_query(db: Database, text: str, *, dismissed: bool) -> bool:
    """Returns whether there is such a past search."""
    with db.change():
        query_id = db.value("SELECT id FROM queries WHERE key = ?", key_of(text))
        db.run("DELETE FROM dismissed_queries WHERE query_id = ?", query_id)
        if dismissed and query_id:
            db.run("INSERT INTO dismissed_queries VALUES (?)", query_id)
    return query_id is not None
