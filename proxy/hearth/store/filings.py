"""The learner's queue, and what it writes for each page."""

from typing import NamedTuple

from hearth.store import corrections, history
from hearth.store.database import Database


class Occasion(NamedTuple):
    at: float
    seconds: float | None
    from_search: bool


class Unlearned(NamedTuple):
    id: int
    changes: int
    url: str
    site: str
    title: str
    text: str
    added_at: float
    bookmarked_at: float | None  # 0 if the file gave no date
    rating: int | None
    former_topic: str | None
    visits: list[Occasion]


class Filing(NamedTuple):
    topic: str | None
    proposed_topic: str | None  # the classifier's topic, if a seal overrides it; "" for unfiled
    worth: float
    last_at: float
    title_terms: list[str]
    text_terms: list[str]
    vector: bytes | None


def unlearned(db: Database, limit: int) -> list[Unlearned]:
    """Newest first, so that what was just read does not wait behind a long import."""
    rows = db.rows(
        """SELECT id, changes, pages.url, pages.site, title, coalesce(text, ''), added_at,
                  bookmarked_at, rating, topic
           FROM pending CROSS JOIN pages ON id = pending.page_id
           LEFT JOIN page_texts ON page_texts.page_id = id
           LEFT JOIN filings ON filings.page_id = id
           LEFT JOIN opinions USING (key)
           ORDER BY pending.last_at DESC, pending.page_id DESC LIMIT ?""",
        limit,
    )
    return [Unlearned._make((*row, _occasions(db, row[0]))) for row in rows]


def save(db: Database, filed: list[tuple[Unlearned, Filing]], model: str, revision: int) -> None:
    """Write inside the caller's transaction, in which the pages are known to exist."""
    reworded = []
    for page, filing in filed:
        db.run(
            """INSERT OR REPLACE INTO filings
               (page_id, revision, model, topic, worth, last_at, proposed_topic)
               VALUES (?, ?, ?, ?, ?, ?, ?)""",
            page.id,
            revision,
            model,
            filing.topic,
            filing.worth,
            filing.last_at,
            filing.proposed_topic,
        )
        if filing.vector is None:
            db.run("DELETE FROM page_vectors WHERE page_id = ?", page.id)
        else:
            db.run("INSERT OR REPLACE INTO page_vectors VALUES (?, ?)", page.id, filing.vector)
        db.run("DELETE FROM pending WHERE page_id = ? AND changes = ?", page.id, page.changes)
        indexed = " ".join(filing.title_terms), " ".join(filing.text_terms)
        if db.rows("SELECT title, text FROM page_terms WHERE rowid = ?", page.id) != [indexed]:
            reworded.append((page.id, *indexed))
    # FTS5 writes a new segment for each statement, and whenever a row's id is lower than the last.
    db.run(
        """INSERT OR REPLACE INTO page_terms (rowid, title, text)
           SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)""",
        sorted(reworded),
    )


def queue_outdated(db: Database, model: str) -> None:
    """Queue everything that another model or taxonomy filed, to be learned again."""
    outdated = db.column("SELECT page_id FROM filings WHERE model != ?", model)
    with db.transaction():
        still_here = "SELECT id FROM pages WHERE id IN (SELECT value FROM json_each(?))"
        history.queue(db, db.column(still_here, outdated))
        db.run("UPDATE queries SET model = NULL WHERE model != ?", model)


def move(db: Database, key: str, topic: str) -> None:
    """File a page under the user's topic at once, since that topic may be sealed."""
    with db.transaction():
        pages = corrections.of_pages(db, [key])
        corrections.write(db, [page._replace(chosen=topic, topic=topic) for page in pages])
        history.queue(db, [page.page_id for page in pages])


def _occasions(db: Database, page_id: int) -> list[Occasion]:
    rows = db.rows(
        "SELECT at, seconds, query_id IS NOT NULL FROM visits WHERE page_id = ?", page_id
    )
    return [Occasion(*row) for row in rows]
