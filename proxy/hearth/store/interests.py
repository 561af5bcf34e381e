"""What the picture of interests reads. Both queries scan, which decrypts the table only once."""

from collections.abc import Collection, Iterator

from hearth.store.database import Database


def worths(db: Database) -> Iterator[tuple[str | None, float, float]]:
    """Each learned page's topic, its worth, and the time at which it was worth that."""
    return db.stream("SELECT topic, worth, last_at FROM filings")


def newest(db: Database, topics: Collection[str | None], limit: int, offset: int) -> list[int]:
    """The pages filed at these topics, where None stands for the unfiled."""
    return db.column(
        """SELECT page_id FROM filings WHERE coalesce(topic, '') IN (SELECT value FROM json_each(?))
           ORDER BY last_at DESC, page_id DESC LIMIT ? OFFSET ?""",
        *([topic or "" for topic in topics], limit, offset),
    )
