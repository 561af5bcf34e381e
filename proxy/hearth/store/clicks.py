"""Results that the user chose, as an import needs them in order to count none twice."""

from typing import NamedTuple

from hearth.store.database import Database


class Click(NamedTuple):
    page_key: str
    at: float
    ranked: bool  # on Hearth's own results page, for certain


def since(db: Database, at: float) -> list[Click]:
    rows = db.rows(
        """SELECT key, at, rank IS NOT NULL FROM visits JOIN pages ON pages.id = page_id
           WHERE at > ? AND visits.query_id IS NOT NULL AND pages.query_id IS NULL""",
        at,
    )
    return [Click(*row) for row in rows]
