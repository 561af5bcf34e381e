"""Where pages are filed and why, for the user's corrections and for undoing them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from hearth.store.database import Database

_PLACEMENT = """SELECT id, site, chosen_topic, topic, proposed_topic
                FROM pages LEFT JOIN filings ON page_id = id"""


class Placement(NamedTuple):
    page_id: int
    site: str
    chosen: str | None  # where the user moved the page
    topic: str | None
    proposed: str | None  # the classifier's topic, if a seal overrides it; "" for unfiled


def of_pages(db: Database, keys: Collection[str]) -> list[Placement]:
    return _placements(db, "key IN (SELECT value FROM json_each(?))", list(keys))


def of_site(db: Database, site: str) -> list[Placement]:
    """The pages of a site and of its subdomains."""
    here = "query_id IS NULL AND substr('.' || site, -length(?1) - 1) = '.' || ?1"
    return _placements(db, here, site)


def of_ids(db: Database, page_ids: Collection[int]) -> list[Placement]:
    return _placements(db, "id IN (SELECT value FROM json_each(?))", list(page_ids))


def leaving_seal(db: Database) -> list[Placement]:
    """The sealed pages that the classifier would now file elsewhere, newest first."""
    waiting = "proposed_topic NOT NULL AND chosen_topic IS NULL ORDER BY last_at DESC, id DESC"
    return _placements(db, waiting)


def write(db: Database, placements: Collection[Placement]) -> None:
    """Writes the filings directly, so that a page moved to a sealed topic is sealed at once."""
    with db.change() as revision:
        for page_id, _, chosen, topic, proposed in placements:
            db.run("UPDATE pages SET chosen_topic = ? WHERE id = ?", chosen, page_id)
            db.run(
                "UPDATE filings SET topic = ?, proposed_topic = ?, revision = ? WHERE page_id = ?",
                topic,
                proposed,
                revision,
                page_id,
            )


def headings(db: Database) -> Iterator[tuple[int, str, str, str | None]]:
    """The id, title, address and topic of every learned page, newest first."""
    return db.stream(
        """SELECT id, title, url, topic FROM filings CROSS JOIN pages ON id = page_id
           ORDER BY last_at DESC, id DESC"""
    )


def _placements(db: Database, where: str, *parameters: object) -> list[Placement]:
    return list(map(Placement._make, db.rows(f"{_PLACEMENT} WHERE {where}", *parameters)))
