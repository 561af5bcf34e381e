"""What the user did lately, and how often they come back to a page."""

from typing import NamedTuple

from hearth.store.database import Database
from hearth.store.queries import PastQuery

_VISITS = 200  # only the newest are read; enough to find a sitting or a habit


class Returns(NamedTuple):
    last_at: float
    days: int  # on which the page was visited, the last one included


def pages_since(db: Database, at: float, limit: int) -> list[int]:
    """The ids of the pages visited since then, newest first."""
    return db.column(
        """SELECT page_id
           FROM (SELECT page_id, at FROM visits WHERE at > ? ORDER BY at DESC LIMIT ?)
           CROSS JOIN filings USING (page_id)
           GROUP BY page_id ORDER BY max(at) DESC, page_id DESC LIMIT ?""",
        at,
        _VISITS,
        limit,
    )


def queries_since(db: Database, at: float, except_key: str, limit: int) -> list[PastQuery]:
    """Newest first. One that is not filed yet is left out, as its topic may be muted."""
    rows = db.rows(
        """SELECT id, text, topic FROM queries WHERE last_at > ? AND key != ? AND +model NOT NULL
           ORDER BY last_at DESC, id DESC LIMIT ?""",
        at,
        except_key,
        limit,
    )
    return [PastQuery(*row) for row in rows]


def returns(db: Database, page_id: int) -> Returns:
    """Days are counted back from the last visit, so a sitting across midnight is one day."""
    times = db.column(
        "SELECT at FROM visits WHERE page_id = ? ORDER BY at DESC LIMIT ?", page_id, _VISITS
    )
    days = {round((times[0] - at) / 86_400) for at in times}
    return Returns(max(times, default=0), len(days))
