"""The queries that export a whole profile, and the writes that only restoring needs."""

import json
import time
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from hearth.store import history
from hearth.store.database import Database
from hearth.store.history import VisitRow
from hearth.visit import VisitSource

_PAGES_AT_ONCE = 200


class StoredVisit(NamedTuple):
    at: float
    seconds: float | None
    referrer_site: str | None
    query: str | None
    rank: int | None
    engine_rank: int | None
    source: VisitSource


class StoredPage(NamedTuple):
    url: str
    title: str
    text: str  # without the note
    note: str  # of its bookmark
    bookmarked_at: float | None
    linked_sites: list[str]
    visits: list[StoredVisit]  # oldest first


class PageTopic(NamedTuple):
    url: str
    topic: str
    last_at: float
    first_at: float | None
    bookmarked_at: float | None


def page_ranges(db: Database) -> Iterator[range]:
    """All page ids in small ranges, so that no read takes long."""
    last = db.value("SELECT seq FROM sqlite_sequence WHERE name = 'pages'") or 0
    return (range(first, first + _PAGES_AT_ONCE) for first in range(0, last + 1, _PAGES_AT_ONCE))


def pages_in(db: Database, ids: range) -> list[StoredPage]:
    rows = db.rows(
        """SELECT id, url, title, coalesce(ltrim(substr(text, length(note) + 1)), ''),
                  coalesce(note, ''), bookmarked_at,
                  (SELECT json_group_array(site) FROM links WHERE page_id = id)
           FROM pages LEFT JOIN page_texts ON page_texts.page_id = id WHERE id >= ? AND id < ?""",
        ids.start,
        ids.stop,
    )
    pages = {row[0]: StoredPage._make((*row[1:6], json.loads(row[6]), [])) for row in rows}
    for page_id, *visit in db.rows(
        """SELECT page_id, at, seconds, referrer_site, text, rank, engine_rank, source
           FROM visits LEFT JOIN queries ON id = query_id
           WHERE page_id IN (SELECT value FROM json_each(?)) ORDER BY page_id, at""",
        list(pages),
    ):
        pages[page_id].visits.append(StoredVisit(*visit))
    return list(pages.values())


def moves(db: Database) -> list[PageTopic]:
    return _page_topics(db, "chosen_topic NOT NULL")


def filed_under(db: Database, topics: Collection[str]) -> list[PageTopic]:
    """The pages that Hearth itself filed there."""
    among = "chosen_topic IS NULL AND topic IN (SELECT value FROM json_each(?))"
    return _page_topics(db, among, topics)


def _page_topics(db: Database, where: str, *parameters: object) -> list[PageTopic]:
    rows = db.rows(
        f"""SELECT url, coalesce(chosen_topic, topic), coalesce(max(at), bookmarked_at, 0),
                   min(at), bookmarked_at
            FROM pages LEFT JOIN filings ON filings.page_id = id
            LEFT JOIN visits ON visits.page_id = id WHERE {where} GROUP BY id""",
        *parameters,
    )
    return [PageTopic(*row) for row in rows]


def searches(db: Database) -> list[tuple[str, float, bool]]:
    """(text, when last asked, whether dismissed), unless visits or images imply it."""
    return db.rows(
        """SELECT text, last_at, dismissed.query_id NOT NULL
           FROM queries LEFT JOIN dismissed_queries AS dismissed ON dismissed.query_id = id
           WHERE dismissed.query_id NOT NULL OR NOT EXISTS (
               SELECT 1 FROM visits WHERE query_id = id AND at >= last_at
               UNION ALL SELECT 1 FROM image_verdicts WHERE query_id = id AND at >= last_at)
           ORDER BY key"""
    )


def reserve_page(db: Database, entry: VisitRow) -> None:
    """Add a page before its visits arrive, so that its topic is set before it is first learned."""
    db.run(
        "INSERT OR IGNORE INTO pages (key, url, site, title, added_at) VALUES (?, ?, ?, '', ?)",
        entry.key,
        entry.url,
        entry.site,
        time.time(),
    )


def file_provisionally(db: Database, key: str, topic: str) -> None:
    """Give a page a topic and queue it. If the topic is sealed, the learner keeps it sealed."""
    page_id = db.value("SELECT id FROM pages WHERE key = ?", key)
    db.run(
        """INSERT INTO filings (page_id, revision, model, topic, worth, last_at)
           VALUES (?, ?, '', ?, 0, 0)
           ON CONFLICT DO UPDATE SET topic = excluded.topic, revision = excluded.revision""",
        page_id,
        db.version().revision,
        topic,
    )
    history.queue(db, [page_id])


def count_visits_and_bookmarks(db: Database) -> tuple[int, int]:
    bookmarks = db.value("SELECT count(bookmarked_at) FROM pages")
    return db.value("SELECT count(*) FROM visits"), bookmarks


def remove_preferences(db: Database, names: Collection[str]) -> None:
    db.run("DELETE FROM preferences WHERE name IN (SELECT value FROM json_each(?))", names)


def merge_preferences(
    db: Database, other: Database, wanted: Callable[[str], bool], *, theirs_win: bool = False
) -> None:
    """Take over another database's preferences. Lists and tables that both have are united."""
    with db.change():
        for name, value in other.rows("SELECT name, value FROM preferences"):
            if not wanted(name):
                continue
            if own := db.value("SELECT value FROM preferences WHERE name = ?", name):
                value = _united(value, own) if theirs_win else _united(own, value)
            db.run("INSERT OR REPLACE INTO preferences VALUES (?, ?)", name, value)


def _united(winner: str, loser: str) -> str:
    first, second = json.loads(winner), json.loads(loser)
    if isinstance(first, dict) and isinstance(second, dict):
        return json.dumps(second | first)
    if isinstance(first, list) and isinstance(second, list):
        return json.dumps(first + [entry for entry in second if entry not in first])
    return winner
