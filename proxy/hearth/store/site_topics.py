"""The sites that the user has filed or sealed as a whole. An entry covers its subdomains.

The seal of a forgotten site lives on as a keyed hash, and is found here like any other entry.
"""

from collections.abc import Iterable
from typing import NamedTuple

from hearth.store.database import Database
from hearth.store.history import UNDATED
from hearth.store.tombstones import Tombstones
from hearth.store.visits import all_sites
from hearth.text.urls import enclosing_sites

# Stands in place of a topic when the user seals something without naming its subject. It is in no
# taxonomy, so it counts as sealed whatever the user's marks on topics are.
SEALED_BY_USER = "Sealed by you"


class SiteTopic(NamedTuple):
    site: str
    topic: str
    at: float


def read(db: Database) -> list[SiteTopic]:
    """A forgotten site is listed again once it has a page."""
    with_pages = (name for site in all_sites(db) for name in enclosing_sites(site))
    sites = {*db.column("SELECT site FROM site_topics"), *Tombstones(db).sealed_among(with_pages)}
    return sorted(_among(db, list(sites)).values())


def find(db: Database, site: str) -> SiteTopic | None:
    """The entry for this very site."""
    return _among(db, [site]).get(site)


def topic_of(db: Database, site: str) -> str | None:
    """The topic of the nearest entry that covers a site."""
    return topics_of(db, [site]).get(site)


def topics_of(db: Database, sites: Iterable[str]) -> dict[str, str]:
    """The same for many sites. Those that no entry covers are left out."""
    above = {site: enclosing_sites(site) for site in sites}
    entries = _among(db, [name for names in above.values() for name in names])
    # The nearest entry comes last, so it overwrites the others.
    return {
        site: entries[name].topic for site in above for name in above[site][::-1] if name in entries
    }


def write(db: Database, entry: SiteTopic) -> None:
    remove(db, entry.site)
    db.run("INSERT INTO site_topics VALUES (?, ?, ?)", *entry)


def remove(db: Database, site: str) -> None:
    db.run("DELETE FROM site_topics WHERE site = ?", site)
    Tombstones(db).drop_seal(site)


def _among(db: Database, sites: list[str]) -> dict[str, SiteTopic]:
    rows = db.rows(
        "SELECT site, topic, at FROM json_each(?) JOIN site_topics ON site = value", sites
    )
    rows += [(site, SEALED_BY_USER, UNDATED) for site in Tombstones(db).sealed_among(sites)]
    return {row[0]: SiteTopic(*row) for row in rows}
