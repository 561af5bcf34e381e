"""The user's ratings and notes, on whole sites and on single pages."""

from typing import NamedTuple

from hearth.store import history
from hearth.store.database import Database

MAX_NOTE_LENGTH = 1000

# A page is known by its key alone, since its twins are on other sites.
_SUBJECT = "(key = ?2 AND ?2 != '' OR site = ?1 AND key = ?2)"


class Opinion(NamedTuple):
    key: str  # the page's key, or "" for the whole site
    site: str
    url: str | None
    rating: int | None
    note: str
    at: float
    withheld: bool = False  # the user keeps it out of their circle


def read(db: Database) -> list[Opinion]:
    return [Opinion(*row) for row in db.rows("SELECT * FROM opinions ORDER BY at DESC")]


def find(db: Database, site: str, key: str = "") -> Opinion | None:
    rows = db.rows(f"SELECT * FROM opinions WHERE {_SUBJECT}", site, key)
    return Opinion(*rows[0]) if rows else None


def write(db: Database, opinion: Opinion) -> None:
    """An opinion with neither rating nor note is removed."""
    with db.change():
        db.run(f"DELETE FROM opinions WHERE {_SUBJECT}", opinion.site, opinion.key)
        if opinion.rating is not None or opinion.note:
            db.run("INSERT INTO opinions VALUES (?, ?, ?, ?, ?, ?, ?)", *opinion)
        rated = db.column("SELECT id FROM pages WHERE key = ? AND query_id IS NULL", opinion.key)
        history.queue(db, rated)  # a rating changes what the page is worth


def set_withheld(db: Database, site: str, key: str, withheld: bool) -> None:
    db.run(f"UPDATE opinions SET withheld = ?3 WHERE {_SUBJECT}", site, key, withheld)


def of_unread(db: Database) -> list[Opinion]:
    """Opinions of sites and pages that were never read, and so are filed under no topic."""
    rows = db.rows(
        """SELECT * FROM opinions WHERE CASE key
               WHEN '' THEN NOT EXISTS (SELECT 1 FROM pages WHERE site = opinions.site)
               ELSE NOT EXISTS (SELECT 1 FROM pages WHERE key = opinions.key) END"""
    )
    return [Opinion(*row) for row in rows]
