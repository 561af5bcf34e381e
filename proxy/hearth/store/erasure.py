"""Deleting what the user did, with all that was derived from it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from msgspec import Struct

from hearth.store import clock, fulltext, history, marks, queries
from hearth.store.database import Database
from hearth.store.history import SAME_VISIT_SECONDS, UNDATED
from hearth.store.tombstones import Tombstones
from hearth.store.visits import visited_sites
from hearth.text.site_names import has_word, letters_of, name_of, spells
from hearth.text.urls import is_public_suffix, registrable_domain
from hearth.topics import Policy
from hearth.topics.taxonomy import bundled_taxonomy

_AMONG = "IN (SELECT value FROM json_each(?1))"
# A site's name that is a word in the titles of this many other sites is an ordinary word too.
_SITES_SHARING_A_WORD = 3
_PAGES_AT_ONCE = 1000
_FIRST_DATE = UNDATED + 0.001
_VISITS_FROM_QUERY = "SELECT 1 FROM visits WHERE query_id = queries.id"

# The tables that hold what the user said of a site, and which of their rows are forgotten. A rule
# that blocks or lowers a site stays, or forgetting would bring the site back into the results.
_LIKINGS = {
    "opinions": "true",
    "dismissed_sites": "true",
    "front_ends": "true",
    "site_topics": "true",
    "site_rules": "rule IN ('raise', 'pin')",
}


class Forgotten(Struct):
    """How many of each kind of record were deleted."""

    pages: int = 0
    visits: int = 0
    queries: int = 0
    bookmarks: int = 0
    decisions: int = 0  # ratings, notes, rules, dismissed sites and judged images
    requests: int = 0  # entries of the request log


class Erasure:
    """The deletions of one request to forget, with their counts. `erasing` creates one."""

    def __init__(self, db: Database) -> None:
        self.gone = Forgotten()
        self.changes = 0  # rows of any kind
        self._db = db
        self._until = clock.end_of_history(db)
        self._tombstones = Tombstones(db)

    def of_pages(self, keys: Collection[str]) -> None:
        self._tombstones.add("page", keys, UNDATED, self._until)
        self.gone.decisions += self._run(f"DELETE FROM opinions WHERE key {_AMONG}", keys)
        self._drop_with_queries(f"key {_AMONG}", keys)

    def of_site(self, site: str) -> None:
        """Subdomains go too, except below a public suffix, where each has another owner."""
        alone = is_public_suffix(site)
        matches = _equals if alone else _at_or_under
        self._tombstones.add("host" if alone else "site", [site], UNDATED, self._until)
        self._drop_searches_typed_on(matches("referrer_site"), site)
        # A twin such as youtu.be has its own site, and a key that starts with its owner's.
        twins = "(key >= ?1 || '/' AND key < ?1 || '0')"  # "0" is the character after "/"
        self._drop_with_queries(f"({matches('site')} OR {twins})", site)
        self.gone.decisions += self._run(f"DELETE FROM opinions WHERE {twins}", site)
        self._run(f"UPDATE visits SET referrer_site = NULL WHERE {matches('referrer_site')}", site)
        self._run(f"DELETE FROM links WHERE {matches('site')}", site)
        self._run(f"DELETE FROM result_sites WHERE {matches('site')}", site)
        self._drop_likings(matches("site"), site)
        self._drop_searches_spelling(site)

    def of_likings(self, sites: Collection[str]) -> None:
        """Drop the user's ratings, notes and favourable rules for these sites."""
        self._drop_likings(f"site {_AMONG}", sites)

    def of_queries(self, keys: Collection[str]) -> None:
        self._tombstones.add("query", keys, UNDATED, self._until)
        self._drop_queries(f"key {_AMONG}", keys)
        if keys:
            self._drop_requests(f"query_key {_AMONG}", keys)

    def of_topic(self, topic: str) -> None:
        filed = self._db.rows(
            f"""SELECT key, site FROM filings CROSS JOIN pages ON id = page_id
                WHERE {_within("topic")}
                UNION SELECT key, site FROM pages WHERE {_within("chosen_topic")}""",
            topic,
        )
        self.of_pages([key for key, _ in filed])
        placed = self._db.column(f"SELECT site FROM site_topics WHERE {_within('topic')}", topic)
        self.of_likings([*placed, *self._emptied({site for _, site in filed})])
        self.of_queries(self._db.column(f"SELECT key FROM queries WHERE {_within('topic')}", topic))
        self._drop_requests(f"{_within('query_topic')} OR {_within('hint_topic')}", topic)

    def since(self, start: float) -> None:
        start = max(start, _FIRST_DATE)
        self._tombstones.add("time", [""], start, self._until)
        unmarked = self._drop_bookmarks_since(start)
        rated = self._db.column("SELECT key FROM opinions WHERE at >= ?", start)
        # A site's topic stays, since it may be a seal over pages that were read earlier.
        dated = _LIKINGS | {"image_verdicts": "true", "site_topics": "false"}
        for table, forgettable in dated.items():
            deletion = f"DELETE FROM {table} WHERE at >= ? AND {forgettable}"
            self.gone.decisions += self._run(deletion, start)
        unrated = self._db.column(f"SELECT id FROM pages WHERE key {_AMONG}", rated)
        self._drop_or_relearn({*unmarked, *unrated, *self._drop_visits("at >= ?1", start)})
        self._drop_queries(f"last_at >= ?1 AND NOT EXISTS ({_VISITS_FROM_QUERY})", start)
        self._run(
            """UPDATE queries SET last_at = (SELECT max(at) FROM visits WHERE query_id = queries.id)
               WHERE last_at >= ?""",
            start,
        )
        self._drop_requests("at >= ?1", start)
        self._drop_impressions("at >= ?1", start)

    def of_everything(self) -> None:
        self._drop_likings("true")
        # One tombstone covers all history that has a date; only the rest needs one apiece.
        self.since(UNDATED)
        self.of_pages(self._db.column("SELECT key FROM pages"))
        self.of_queries(self._db.column("SELECT key FROM queries"))

    def before(self, cutoff: float) -> None:
        """Drop what retention no longer allows. Intake refuses such visits without a tombstone."""
        added = "(SELECT added_at FROM pages WHERE id = page_id)"
        self._drop_or_relearn(self._drop_visits(f"at < ?1 AND (at > 0 OR {added} < ?1)", cutoff))
        self._drop_queries(f"last_at < ?1 AND NOT EXISTS ({_VISITS_FROM_QUERY})", cutoff)
        self._db.run("DELETE FROM requests WHERE at < ?", cutoff)
        self._drop_impressions("at < ?1", cutoff)

    def of_skipped_words(self, visits: Iterable[history.VisitRow]) -> None:
        """Take the queries off these visits, which came from a search on a skipped site.

        Release 0.1 stored such words without their site, so they show only when the visit is
        imported again. A query stays if anything suggests that it was also a search of the web.
        """
        for visit in visits:
            key = queries.key_of(visit.query or "")
            reached = self._take(
                """UPDATE visits SET query_id = NULL
                   WHERE page_id = (SELECT id FROM pages WHERE key = ?) AND abs(at - ?) <= ?
                   AND query_id = (SELECT id FROM queries WHERE key = ? AND NOT EXISTS (
                       SELECT 1 FROM pages WHERE query_id = queries.id))
                   AND referrer_site IS NULL AND rank IS NULL RETURNING page_id""",
                visit.key,
                visit.at,
                SAME_VISIT_SECONDS,
                key,
            )
            if reached:
                self._drop_or_relearn(set(reached))
                self._drop_queries(
                    f"""key = ?1 AND last_at <= {visit.at + SAME_VISIT_SECONDS} AND NOT EXISTS (
                            {_VISITS_FROM_QUERY}
                            UNION ALL SELECT 1 FROM image_verdicts WHERE query_id = queries.id
                            UNION ALL SELECT 1 FROM requests WHERE query_key = ?1)""",
                    key,
                )

    def _drop_with_queries(self, where: str, parameter: object) -> None:
        """Drop pages and their images, and the queries that led nowhere else."""
        page_ids = self._db.column(f"SELECT id FROM pages WHERE {where}", parameter)
        asked = self._db.column(f"SELECT query_id FROM visits WHERE page_id {_AMONG}", page_ids)
        judged = self._take(
            f"DELETE FROM image_verdicts WHERE {where} RETURNING query_id", parameter
        )
        self.gone.decisions += len(judged)
        self._drop_pages(page_ids)
        self._drop_unless_led_elsewhere({*asked, *judged})

    def _drop_searches_typed_on(self, where: str, site: str) -> None:
        """A visit with both a query and a referrer came from that site's own search box."""
        typed_there = f"{where} AND query_id NOT NULL"
        asked = self._db.column(f"SELECT query_id FROM visits WHERE {typed_there}", site)
        reached = self._take(
            f"UPDATE visits SET query_id = NULL WHERE {typed_there} RETURNING page_id", site
        )
        self._drop_or_relearn(set(reached))
        self._drop_unless_led_elsewhere(set(asked))

    def _drop_unless_led_elsewhere(self, query_ids: set[int]) -> None:
        self.of_queries(
            self._db.column(
                f"""SELECT key FROM queries WHERE id {_AMONG} AND NOT EXISTS (
                        SELECT 1 FROM visits CROSS JOIN pages ON pages.id = page_id
                        WHERE visits.query_id = queries.id AND pages.query_id IS NULL
                        UNION ALL SELECT 1 FROM image_verdicts WHERE query_id = queries.id)""",
                query_ids,
            )
        )

    def _drop_bookmarks_since(self, start: float) -> list[int]:
        """Returns their pages. What was learned from a note goes now, not when it is relearned."""
        unmarked = self._take(
            "UPDATE pages SET bookmarked_at = NULL WHERE bookmarked_at >= ? RETURNING id", start
        )
        self.gone.bookmarks += len(unmarked)
        noted = self._take(
            f"""UPDATE page_texts SET text = ltrim(substr(text, length(note) + 1)), note = ''
                WHERE page_id {_AMONG} AND note != '' RETURNING page_id""",
            unmarked,
        )
        fulltext.unindex(self._db, "page_terms", noted)
        self._run(f"DELETE FROM page_vectors WHERE page_id {_AMONG}", noted)
        return unmarked

    def _drop_searches_spelling(self, site: str) -> None:
        """Forgetting weather.com should not take every search about the weather."""
        if self._is_ordinary_word(name := name_of(site)):
            self.of_queries([name])
            name = letters_of(site)
        self._tombstones.add("name", [name], UNDATED, self._until)
        searched = self._db.column("SELECT key FROM queries UNION SELECT query_key FROM requests")
        self.of_queries([key for key in searched if spells(key, name)])

    def _is_ordinary_word(self, name: str) -> bool:
        """Searches that keep such a word show no more than the remaining titles do."""
        titled = self._db.rows(
            "SELECT site, title FROM pages WHERE query_id IS NULL AND instr(lower(title), ?)", name
        )
        owners = {registrable_domain(site) for site, title in titled if has_word(title, name)}
        return len(owners) >= _SITES_SHARING_A_WORD

    def _drop_requests(self, where: str, parameter: object) -> None:
        self.gone.requests += self._run(f"DELETE FROM requests WHERE {where}", parameter)

    def _drop_impressions(self, where: str, parameter: object) -> None:
        for table in ("impressions", "result_sites"):
            self._run(f"DELETE FROM {table} WHERE {where}", parameter)

    def _drop_pages(self, page_ids: list[int]) -> None:
        fulltext.unindex(self._db, "page_terms", page_ids)
        sites = []
        for batch in _batches(page_ids):
            self.gone.bookmarks += self._db.value(
                f"SELECT count(bookmarked_at) FROM pages WHERE id {_AMONG}", batch
            )
            self._drop_visits(f"page_id {_AMONG}", batch)
            sites += self._take(f"DELETE FROM pages WHERE id {_AMONG} RETURNING site", batch)
        self.gone.pages += len(sites)
        emptied = self._emptied(set(sites))
        self._run(f"UPDATE visits SET referrer_site = NULL WHERE referrer_site {_AMONG}", emptied)
        self._run(f"DELETE FROM result_sites WHERE site {_AMONG}", emptied)

    def _drop_visits(self, where: str, parameter: object) -> set[int]:
        """Returns the ids of the pages that lost visits."""
        self._tombstone_future_visits(where, parameter)
        visited = self._db.column(f"SELECT DISTINCT page_id FROM visits WHERE {where}", parameter)
        for batch in _batches(visited):
            self.gone.visits += self._run(
                f"""DELETE FROM visits
                    WHERE page_id IN (SELECT value FROM json_each(?2)) AND ({where}) IS TRUE""",
                parameter,
                batch,
            )
        return set(visited)

    def _drop_queries(self, where: str, parameter: object) -> None:
        ids = self._db.column(f"SELECT id FROM queries WHERE {where}", parameter)
        if not ids:
            return
        self._drop_pages(self._db.column(f"SELECT id FROM pages WHERE query_id {_AMONG}", ids))
        reached = self._db.column(f"SELECT page_id FROM visits WHERE query_id {_AMONG}", ids)
        self._run(f"UPDATE visits SET rank = NULL, engine_rank = NULL WHERE query_id {_AMONG}", ids)
        fulltext.unindex(self._db, "query_terms", ids)
        self.gone.queries += self._run(f"DELETE FROM queries WHERE id {_AMONG}", ids)
        self._drop_or_relearn(set(reached))

    def _drop_likings(self, where: str, *parameters: object) -> None:
        filed = self._db.rows(f"SELECT site, topic FROM site_topics WHERE {where}", *parameters)
        if filed:  # forgetting must not unseal what is read there later
            policy = Policy(bundled_taxonomy(), marks.read(self._db))
            self._tombstones.keep_seals(site for site, topic in filed if policy.is_sealed(topic))
        for table, forgettable in _LIKINGS.items():
            sites = self._take(
                f"DELETE FROM {table} WHERE {where} AND {forgettable} RETURNING site", *parameters
            )
            self.gone.decisions += len(sites)
            self._tombstones.add("liking", set(sites), UNDATED, self._until)

    def _drop_or_relearn(self, page_ids: set[int]) -> None:
        """Drop the pages that have no visit or bookmark left, and have the rest learned again."""
        self._drop_pages(
            self._db.column(
                f"""SELECT id FROM pages WHERE id {_AMONG} AND bookmarked_at IS NULL
                    AND NOT EXISTS (SELECT 1 FROM visits WHERE page_id = id)""",
                page_ids,
            )
        )
        kept = f"SELECT id FROM pages WHERE id {_AMONG} AND query_id IS NULL"
        history.queue(self._db, self._db.column(kept, page_ids))

    def _tombstone_future_visits(self, where: str, parameter: object) -> None:
        """Add a tombstone for each visit dated in the future, since no span is sure to cover it."""
        for key, at in self._db.rows(
            f"""SELECT key, at FROM visits CROSS JOIN pages ON id = page_id
                WHERE {where} AND at > ?2""",
            parameter,
            clock.trusted_time(self._db),
        ):
            self._tombstones.add_visit(key, at)

    def _emptied(self, sites: set[str]) -> set[str]:
        return sites - visited_sites(self._db, sites)

    def _take(self, sql: str, *parameters: object) -> list[Any]:
        taken = self._db.column(sql, *parameters)
        self.changes += len(taken)
        return taken

    def _run(self, sql: str, *parameters: object) -> int:
        changed = self._db.run(sql, *parameters)
        self.changes += changed
        return changed


class _RollBack(Exception):
    """Ends a dry run."""


@contextmanager
def erasing(db: Database, *, dry_run: bool = False) -> Iterator[Erasure]:
    """One transaction, which a dry run undoes so that only the counts remain.

    If anything was deleted, all derived data and every in-memory cache is invalidated.
    """
    with suppress(_RollBack):
        with db.large_cache(), db.transaction():
            clock.observe(db)
            erasure = Erasure(db)
            yield erasure
            if dry_run:
                raise _RollBack
            if erasure.changes:
                db.run("DELETE FROM derived")
                db.run("UPDATE version SET revision = revision + 1, epoch = epoch + 1")
        if erasure.changes:
            db.empty_log()


def _batches(page_ids: list[int]) -> Iterator[list[int]]:
    """SQLite keeps all that one statement changes in memory, so that it can undo the statement."""
    ordered = sorted(page_ids)
    return (ordered[at : at + _PAGES_AT_ONCE] for at in range(0, len(ordered), _PAGES_AT_ONCE))


def _equals(site: str) -> str:
    return f"{site} = ?1"


def _at_or_under(site: str) -> str:
    return f"substr('.' || {site}, -length(?1) - 1) = '.' || ?1"


def _within(topic: str) -> str:
    return f"substr({topic} || '/', 1, length(?1) + 1) = ?1 || '/'"
