"""Deleting what the user did, with all that was derived from it."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from hearth.store import fulltext, history
from hearth.store.database import Database
from hearth.store.history import UNDATED
from hearth.store.tombstones import Tombstones

_AMONG = "IN (SELECT value FROM json_each(?1))"
_FIRST_DATE = UNDATED + 0.001
_VISITS_FROM_QUERY = "SELECT 1 FROM visits WHERE query_id = queries.id"


class Erasure:
    """The steps of one forgetting, and a count of what went. `erasing` makes one."""

    def __init__(self, db: Database) -> None:
        self.pages = self.visits = self.queries = 0
        self.changes = 0  # rows of any kind
        self._db = db
        self._now = time.time()
        self._tombstones = Tombstones(db)

    def of_pages(self, keys: Collection[str]) -> None:
        self._tombstones.add("page", keys, UNDATED, self._now)
        self._run(f"DELETE FROM opinions WHERE key {_AMONG}", keys)
        self._drop_with_queries(f"key {_AMONG}", keys)

    def of_site(self, site: str) -> None:
        self._tombstones.add("site", [site], UNDATED, self._now)
        here = _at_or_under("site")
        self._drop_with_queries(here, site)
        self._run(
            f"UPDATE visits SET referrer_site = NULL WHERE {_at_or_under('referrer_site')}", site
        )
        self._run(f"DELETE FROM links WHERE {here}", site)
        self._drop_likings(here, site)

    def of_queries(self, keys: Collection[str]) -> None:
        self._tombstones.add("query", keys, UNDATED, self._now)
        self._drop_queries(f"key {_AMONG}", keys)
        if keys:
            self._run(f"DELETE FROM requests WHERE query_key {_AMONG}", keys)

    def of_topic(self, topic: str) -> None:
        filed = self._db.rows(
            f"""SELECT key, site FROM filings CROSS JOIN pages ON id = page_id
                WHERE {_within("topic")}
                UNION SELECT key, site FROM pages WHERE {_within("chosen_topic")}""",
            topic,
        )
        self.of_pages([key for key, _ in filed])
        self._drop_likings(f"site {_AMONG}", self._emptied({site for _, site in filed}))
        self.of_queries(self._db.column(f"SELECT key FROM queries WHERE {_within('topic')}", topic))
        told = f"{_within('query_topic')} OR {_within('hint_topic')}"
        self._run(f"DELETE FROM requests WHERE {told}", topic)

    def since(self, start: float) -> None:
        start = max(start, _FIRST_DATE)
        self._tombstones.add("time", [""], start, self._now)
        self._bury_future_visits("at >= ?1", start)
        unmarked = self._take(
            "UPDATE pages SET bookmarked_at = NULL WHERE bookmarked_at >= ? RETURNING id", start
        )
        rated = self._take("DELETE FROM opinions WHERE at >= ? RETURNING key", start)
        unrated = self._db.column(f"SELECT id FROM pages WHERE key {_AMONG}", rated)
        self._settle({*unmarked, *unrated, *self._drop_visits("at >= ?1", start)})
        self._drop_queries(f"last_at >= ?1 AND NOT EXISTS ({_VISITS_FROM_QUERY})", start)
        self._run(
            """UPDATE queries SET last_at = (SELECT max(at) FROM visits WHERE query_id = queries.id)
               WHERE last_at >= ?""",
            start,
        )
        for table in ("requests", "image_verdicts", "dismissed_sites"):
            self._run(f"DELETE FROM {table} WHERE at >= ?", start)

    def of_everything(self) -> None:
        # One tombstone covers all that has a date; only the rest needs one apiece.
        self.since(UNDATED)
        self.of_pages(self._db.column("SELECT key FROM pages"))
        self.of_queries(self._db.column("SELECT key FROM queries"))
        self._drop_likings("true")

    def before(self, cutoff: float) -> None:
        """Expiry. It leaves no tombstone, as intake refuses what is too old."""
        added = "(SELECT added_at FROM pages WHERE id = page_id)"
        self._settle(self._drop_visits(f"at < ?1 AND (at > 0 OR {added} < ?1)", cutoff))
        self._drop_queries(f"last_at < ?1 AND NOT EXISTS ({_VISITS_FROM_QUERY})", cutoff)
        self._db.run("DELETE FROM requests WHERE at < ?", cutoff)

    def _drop_with_queries(self, where: str, parameter: object) -> None:
        """Drop pages and their images, and the queries that led nowhere else."""
        page_ids = self._db.column(f"SELECT id FROM pages WHERE {where}", parameter)
        self._bury_future_visits(f"page_id {_AMONG}", page_ids)
        asked = self._db.column(f"SELECT query_id FROM visits WHERE page_id {_AMONG}", page_ids)
        asked += self._take(
            f"DELETE FROM image_verdicts WHERE {where} RETURNING query_id", parameter
        )
        self._drop_pages(page_ids)
        self.of_queries(
            self._db.column(
                f"""SELECT key FROM queries WHERE id {_AMONG} AND NOT EXISTS (
                        SELECT 1 FROM visits CROSS JOIN pages ON pages.id = page_id
                        WHERE visits.query_id = queries.id AND pages.query_id IS NULL
                        UNION ALL SELECT 1 FROM image_verdicts WHERE query_id = queries.id)""",
                set(asked),
            )
        )

    def _drop_pages(self, page_ids: list[int]) -> None:
        self._drop_visits(f"page_id {_AMONG}", page_ids)
        fulltext.unindex(self._db, "page_terms", page_ids)
        sites = self._take(f"DELETE FROM pages WHERE id {_AMONG} RETURNING site", page_ids)
        self.pages += len(sites)
        self._run(
            f"UPDATE visits SET referrer_site = NULL WHERE referrer_site {_AMONG}",
            self._emptied(set(sites)),
        )

    def _drop_visits(self, where: str, parameter: object) -> set[int]:
        """Returns the pages that lost any."""
        visited = self._take(f"DELETE FROM visits WHERE {where} RETURNING page_id", parameter)
        self.visits += len(visited)
        return set(visited)

    def _drop_queries(self, where: str, parameter: object) -> None:
        ids = self._db.column(f"SELECT id FROM queries WHERE {where}", parameter)
        if not ids:
            return
        self._drop_pages(self._db.column(f"SELECT id FROM pages WHERE query_id {_AMONG}", ids))
        reached = self._db.column(f"SELECT page_id FROM visits WHERE query_id {_AMONG}", ids)
        self._run(f"UPDATE visits SET rank = NULL, engine_rank = NULL WHERE query_id {_AMONG}", ids)
        fulltext.unindex(self._db, "query_terms", ids)
        self.queries += self._run(f"DELETE FROM queries WHERE id {_AMONG}", ids)
        self._settle(set(reached))

    def _drop_likings(self, where: str, *parameters: object) -> None:
        """A rule that blocks or lowers a site stays, or forgetting would bring the site back."""
        for rows in ("opinions", "dismissed_sites", "site_rules"):
            favouring = "AND rule IN ('raise', 'pin')" if rows == "site_rules" else ""
            sites = self._take(
                f"DELETE FROM {rows} WHERE {where} {favouring} RETURNING site", *parameters
            )
            self._tombstones.add("liking", set(sites), UNDATED, self._now)

    def _settle(self, page_ids: set[int]) -> None:
        """Of pages that lost something, drop those with nothing left and learn the rest again."""
        self._drop_pages(
            self._db.column(
                f"""SELECT id FROM pages WHERE id {_AMONG} AND bookmarked_at IS NULL
                    AND NOT EXISTS (SELECT 1 FROM visits WHERE page_id = id)""",
                page_ids,
            )
        )
        kept = f"SELECT id FROM pages WHERE id {_AMONG} AND query_id IS NULL"
        history.queue(self._db, self._db.column(kept, page_ids))

    def _bury_future_visits(self, where: str, parameter: object) -> None:
        """A wrong clock dates some visits after any span that ends now."""
        for key, at in self._db.rows(
            f"""SELECT key, at FROM visits CROSS JOIN pages ON id = page_id
                WHERE {where} AND at > ?2""",
            parameter,
            self._now,
        ):
            self._tombstones.add("page", [key], at, at)

    def _emptied(self, sites: set[str]) -> list[str]:
        return self._db.column(
            """SELECT value FROM json_each(?)
               WHERE NOT EXISTS (SELECT 1 FROM pages WHERE site = value)""",
            sites,
        )

    def _take(self, sql: str, *parameters: object) -> list[Any]:
        taken = self._db.column(sql, *parameters)
        self.changes += len(taken)
        return taken

    def _run(self, sql: str, *parameters: object) -> int:
        changed = self._db.run(sql, *parameters)
        self.changes += changed
        return changed


@contextmanager
def erasing(db: Database) -> Iterator[Erasure]:
    """One transaction. If anything went, so does all that was computed or is held in memory."""
    with db.transaction():
        erasure = Erasure(db)
        yield erasure
        if erasure.changes:
            db.run("DELETE FROM derived")
            db.run("UPDATE version SET revision = revision + 1, epoch = epoch + 1")
    if erasure.changes:
        db.empty_log()


def _at_or_under(site: str) -> str:
    return f"substr('.' || {site}, -length(?1) - 1) = '.' || ?1"


def _within(topic: str) -> str:
    return f"substr({topic} || '/', 1, length(?1) + 1) = ?1 || '/'"
