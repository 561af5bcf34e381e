"""The images that the user liked or disliked."""

import time
from collections.abc import Collection
from typing import NamedTuple

from hearth.store import queries
from hearth.store.database import Database


class Verdict(NamedTuple):
    image: str
    key: str  # of the page that shows it
    site: str
    title: str
    query: str
    verdict: int  # 1, -1, or 0 for none
    topic: str | None = None  # the query's
    is_filed: bool = False
    at: float = 0


def write(db: Database, given: Verdict) -> None:
    with db.change():
        db.run("DELETE FROM image_verdicts WHERE image = ?", given.image)
        if given.verdict:
            add(db, given._replace(at=time.time()))


def add(db: Database, given: Verdict) -> None:
    """An image that already has a verdict keeps it."""
    db.run(
        "INSERT OR IGNORE INTO image_verdicts VALUES (?, ?, ?, ?, ?, ?, ?)",
        given.image,
        given.key,
        given.site,
        given.title,
        queries.add(db, given.query, given.at),
        given.verdict,
        given.at,
    )


def verdicts(db: Database, images: Collection[str]) -> dict[str, int]:
    return dict(
        db.rows(
            """SELECT image, verdict FROM image_verdicts
               WHERE image IN (SELECT value FROM json_each(?))""",
            list(images),
        )
    )


def newest(db: Database, limit: int = -1) -> list[Verdict]:
    rows = db.rows(
        """SELECT image, judged.key, site, title, text, verdict, topic, model NOT NULL, at
           FROM image_verdicts AS judged CROSS JOIN queries ON id = query_id
           ORDER BY judged.rowid DESC LIMIT ?""",
        limit,
    )
    return [Verdict(*row) for row in rows]
