"""What the results pages showed: the list around each click, and the sites that came up."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from hearth.store.database import Database
from hearth.store.queries import key_of

KEPT_IMPRESSIONS = 300
KEPT_RESULT_SITES = 2000
MAX_SHOWN = 200
_MAX_SIGNALS = 32

_Rank = Annotated[int, Meta(ge=1, le=10_000)]
_Contribution = Annotated[float, Meta(ge=-1000, le=1000)]


class ShownResult(Struct, frozen=True, array_like=True):
    rank: _Rank  # in Hearth's order
    engine_rank: _Rank | None  # a result that only the hint found has none
    contributions: Annotated[list[_Contribution], Meta(max_length=_MAX_SIGNALS)]


class Impression(Struct, frozen=True):
    """A list as the user saw it when they clicked. It holds no address or title."""

    signals: Annotated[list[str], Meta(max_length=_MAX_SIGNALS)]  # names the contributions
    results: Annotated[list[ShownResult], Meta(max_length=MAX_SHOWN)]  # from the top of the screen
    chosen: int  # an index into `results`

    def __post_init__(self) -> None:
        if not 0 <= self.chosen < len(self.results):
            raise ValueError("The chosen result is not in the list")
        if any(len(result.contributions) != len(self.signals) for result in self.results):
            raise ValueError("Each result needs one contribution for each signal")


class Click(NamedTuple):
    url: str
    query: str
    at: float
    view: str  # the id of the results page
    impression: Impression


class ResultSite(NamedTuple):
    site: str
    prominence: float
    at: float
    query_id: int
    query: str
    query_topic: str | None
    is_usable: bool  # the query is filed, so that its topic is known, and is not dismissed


def add_click(db: Database, key: str, click: Click) -> None:
    """Does nothing unless the page with this key and the query are both stored."""
    db.run(
        """INSERT OR IGNORE INTO impressions SELECT pages.id, queries.id, ?, ?, ?
           FROM pages, queries WHERE pages.key = ? AND queries.key = ?""",
        click.at,
        click.view,
        msgspec.msgpack.encode(click.impression),
        key,
        key_of(click.query),
    )
    _keep_newest(db, "impressions", KEPT_IMPRESSIONS)


def has_click(db: Database, view: str, key: str) -> bool:
    return bool(
        db.value(
            "SELECT 1 FROM impressions JOIN pages ON id = page_id WHERE view = ? AND key = ?",
            view,
            key,
        )
    )


def clicks(db: Database) -> list[Click]:
    rows = db.rows(
        """SELECT url, text, at, view, shown FROM impressions
           CROSS JOIN pages ON pages.id = page_id
           CROSS JOIN queries ON queries.id = impressions.query_id ORDER BY at"""
    )
    decode = msgspec.msgpack.Decoder(Impression).decode
    return [Click(url, query, at, view, decode(shown)) for url, query, at, view, shown in rows]


def clicks_version(db: Database) -> tuple[int, float]:
    """Changes whenever `clicks` does, and is quick to read."""
    count, times = db.rows("SELECT count(*), total(at) FROM impressions")[0]
    return count, times


def add_result_sites(db: Database, query: str, prominence: Mapping[str, float], at: float) -> None:
    """Does nothing unless the query is stored."""
    with db.transaction():
        for site, amount in prominence.items():
            db.run(
                """INSERT OR REPLACE INTO result_sites
                   SELECT id, ?, ?, ? FROM queries WHERE key = ?""",
                site,
                amount,
                at,
                key_of(query),
            )
        _keep_newest(db, "result_sites", KEPT_RESULT_SITES)


def result_sites(db: Database) -> list[ResultSite]:
    """The sites that came up in searches, newest first."""
    rows = db.rows(
        """SELECT site, prominence, at, id, text, topic,
                  model NOT NULL AND id NOT IN (SELECT query_id FROM dismissed_queries)
           FROM result_sites CROSS JOIN queries ON id = query_id ORDER BY at DESC, site"""
    )
    return [ResultSite(*row) for row in rows]


def _keep_newest(db: Database, table: str, count: int) -> None:
    db.run(
        f"""DELETE FROM {table} WHERE rowid IN (
                SELECT rowid FROM {table} ORDER BY at DESC LIMIT -1 OFFSET ?)""",
        count,
    )
