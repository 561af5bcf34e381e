"""Merges what format 1 stored twice: a page's twins, and several reports of one visit."""

import re
from collections import defaultdict
from typing import NamedTuple

from hearth.store import fulltext, marks
from hearth.store.database import Database
from hearth.store.history import SAME_VISIT_SECONDS
from hearth.store.migrations import with_progress
from hearth.store.opinions import MAX_NOTE_LENGTH
from hearth.store.tombstones import Tombstones
from hearth.text.urls import enclosing_sites, host_of, page_key, site_of_key
from hearth.topics import Policy
from hearth.topics.taxonomy import bundled_taxonomy

_CLICK_HOP = re.compile(r"google\.(?:com|(?:com?\.)?[a-z]{2})/(?:goto|url)\?")
_AMONG = "IN (SELECT value FROM json_each(?))"


class _Twin(NamedTuple):
    id: int
    key: str
    title: str
    bookmarked_at: float | None
    chosen_topic: str | None
    topic: str | None


def upgrade(db: Database) -> None:
    forgotten = Tombstones(db)
    changed = _merge_pages(db, forgotten) | _rekey_opinions(db, forgotten) | _merge_visits(db)
    _rekey_images(db, forgotten)
    if changed:
        db.run(
            f"""INSERT OR IGNORE INTO pending (page_id)
                SELECT id FROM pages WHERE id {_AMONG} AND query_id IS NULL""",
            changed,
        )
        db.run("DELETE FROM derived")
        db.run("UPDATE version SET revision = revision + 1, epoch = epoch + 1")


def _is_forgotten(forgotten: Tombstones, key: str, at: float) -> bool:
    """Forgetting a plain address used to leave its twins, which must not bring it back now."""
    sites = enclosing_sites(site_of_key(key))
    return forgotten.cover("page", [key], at) or forgotten.cover("site", sites, at)


def _merge_pages(db: Database, forgotten: Tombstones) -> set[int]:
    """Returns the ids of the pages that were changed or dropped."""
    moving: dict[str, list[int]] = defaultdict(list)
    dropped = []
    stored = db.rows("SELECT id, key, url FROM pages WHERE query_id IS NULL")
    for page_id, old, url in with_progress(stored, "Reading pages"):
        if _CLICK_HOP.match(old):
            dropped.append(page_id)
        elif (key := page_key(url)) != old:
            is_kept = _keep_remembered(db, forgotten, page_id, key)
            (moving[key] if is_kept else dropped).append(page_id)

    kept = {}
    for key, ids in with_progress(list(moving.items()), "Merging pages"):
        rows = db.rows(
            f"""SELECT id, key, title, bookmarked_at, chosen_topic,
                       (SELECT topic FROM filings WHERE page_id = id)
                FROM pages WHERE id {_AMONG} OR key = ? ORDER BY key != ?2, id""",
            ids,
            key,
        )
        twins = [_Twin(*row) for row in rows]
        kept[twins[0].id] = key
        if len(twins) > 1:
            _merge_into_first(db, twins)
            dropped += [twin.id for twin in twins[1:]]
    for page_ids in with_progress([dropped] if dropped else [], "Indexing pages"):
        fulltext.unindex(db, "page_terms", page_ids)
    for page_id in with_progress(dropped, "Removing duplicates"):
        db.run("DELETE FROM pages WHERE id = ?", page_id)
    for page_id, key in kept.items():
        db.run("UPDATE pages SET key = ? WHERE id = ?", key, page_id)
    return {*kept, *dropped}


def _keep_remembered(db: Database, forgotten: Tombstones, page_id: int, key: str) -> bool:
    """Drop a twin's forgotten visits and bookmark. Returns whether anything is left of it."""
    times = db.column("SELECT at FROM visits WHERE page_id = ?", page_id)
    gone = [at for at in times if _is_forgotten(forgotten, key, at)]
    for at in gone:
        db.run("DELETE FROM visits WHERE page_id = ? AND at = ?", page_id, at)
    marked_at = db.value("SELECT bookmarked_at FROM pages WHERE id = ?", page_id)
    if marked_at is not None and _is_forgotten(forgotten, key, marked_at):
        db.run("UPDATE pages SET bookmarked_at = NULL WHERE id = ?", page_id)
        marked_at = None
    return len(gone) < len(times) or marked_at is not None


def _merge_into_first(db: Database, twins: list[_Twin]) -> None:
    first, others = twins[0].id, [twin.id for twin in twins[1:]]
    for table in ("visits", "links"):
        db.run(f"UPDATE OR IGNORE {table} SET page_id = ? WHERE page_id {_AMONG}", first, others)
    db.run(
        f"""INSERT OR REPLACE INTO page_texts (page_id, text) SELECT ?, text FROM page_texts
            WHERE page_id {_AMONG} ORDER BY length(text) DESC LIMIT 1""",
        first,
        [first, *others],
    )
    # If any twin was sealed, the page is. Learning it again never unseals it.
    policy = Policy(bundled_taxonomy(), marks.read(db))
    sealed = [twin for twin in twins if policy.is_sealed(twin.chosen_topic or twin.topic)]
    chosen = next((twin.chosen_topic for twin in sealed or twins if twin.chosen_topic), None)
    if sealed:
        db.run(
            """INSERT OR REPLACE INTO filings (page_id, revision, reader, topic, worth, last_at)
                SELECT ?, revision, reader, topic, worth, last_at FROM filings WHERE page_id = ?""",
            first,
            sealed[0].id,
        )
    db.run(
        "UPDATE pages SET title = ?, bookmarked_at = ?, chosen_topic = ? WHERE id = ?",
        next((twin.title for twin in twins if twin.title), ""),
        min((one.bookmarked_at for one in twins if one.bookmarked_at is not None), default=None),
        chosen,
        first,
    )


def _rekey_opinions(db: Database, forgotten: Tombstones) -> set[int]:
    """The newest rating of a page wins, and its notes are joined. Returns the pages' ids."""
    by_key = defaultdict(list)
    for row in db.rows(
        "SELECT key, site, url, rating, note, at FROM opinions WHERE key != '' ORDER BY at DESC"
    ):
        by_key[page_key(row[2]) if row[2] else row[0]].append(row)
    moved = {key: rows for key, rows in by_key.items() if any(row[0] != key for row in rows)}
    for key, rows in moved.items():
        db.run(f"DELETE FROM opinions WHERE key {_AMONG}", [row[0] for row in rows])
        if not (kept := [row for row in rows if not _is_forgotten(forgotten, key, row[5])]):
            continue
        _, sites, urls, ratings, notes, times = zip(*kept, strict=True)
        db.run(
            "INSERT INTO opinions (key, site, url, rating, note, at) VALUES (?, ?, ?, ?, ?, ?)",
            key,
            sites[0],
            urls[0],
            next(filter(None, ratings), None),
            " ".join(dict.fromkeys(filter(None, notes)))[:MAX_NOTE_LENGTH],
            times[0],
        )
    return set(db.column(f"SELECT id FROM pages WHERE key {_AMONG}", list(moved)))


def _rekey_images(db: Database, forgotten: Tombstones) -> None:
    for image, old, at in db.rows("SELECT image, key, at FROM image_verdicts"):
        if not host_of(url := f"https://{old}") or (key := page_key(url)) == old:
            continue
        if _is_forgotten(forgotten, key, at):
            db.run("DELETE FROM image_verdicts WHERE image = ?", image)
        else:
            db.run("UPDATE image_verdicts SET key = ? WHERE image = ?", key, image)


def _merge_visits(db: Database) -> set[int]:
    """Fold each visit into one just before it from another source. Returns the pages' ids."""
    repeats = db.rows(
        """SELECT page_id, before, at FROM (
               SELECT page_id, at, lag(at) OVER each AS before,
                      source != lag(source) OVER each
                      AND coalesce(query_id = lag(query_id) OVER each, true) AS agrees
               FROM visits WINDOW each AS (PARTITION BY page_id ORDER BY at))
           WHERE at - before <= ? AND agrees ORDER BY at""",
        SAME_VISIT_SECONDS,
    )
    folded = set()
    for page_id, before, at in with_progress(repeats, "Merging visits"):
        if (page_id, before) in folded:  # that was the second report of an earlier visit
            continue
        folded.add((page_id, at))
        db.run(
            """UPDATE visits SET (seconds, referrer_site, query_id, rank, engine_rank) = (
                   SELECT max(seconds), max(referrer_site), max(query_id), max(rank),
                          max(engine_rank)
                   FROM visits WHERE page_id = ?1 AND at IN (?2, ?3))
               WHERE page_id = ?1 AND at = ?2""",
            page_id,
            before,
            at,
        )
        db.run("DELETE FROM visits WHERE page_id = ? AND at = ?", page_id, at)
    return {page_id for page_id, _ in folded}
