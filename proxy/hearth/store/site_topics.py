"""The sites that the user has filed or sealed as a whole. An entry covers its subdomains."""

from typing import NamedTuple

from hearth.store.database import Database
from hearth.text.urls import enclosing_sites

# Stands in place of a topic when the user seals something without naming its subject. It is in no
# taxonomy, so it counts as sealed whatever the user's marks on topics are.
SEALED_BY_USER = "Sealed by you"


class SiteTopic(NamedTuple):
    site: str
    topic: str
    at: float


def read(db: Database) -> list[SiteTopic]:
    rows = db.rows("SELECT site, topic, at FROM site_topics ORDER BY site")
    return list(map(SiteTopic._make, rows))


def find(db: Database, site: str) -> SiteTopic | None:
    """The entry for this very site."""
    rows = db.rows("SELECT site, topic, at FROM site_topics WHERE site = ?", site)
    return SiteTopic._make(rows[0]) if rows else None


def topic_of(db: Database, site: str) -> str | None:
    """The topic of the nearest entry that covers a site."""
    topic: str | None = db.value(
        "SELECT topic FROM json_each(?) JOIN site_topics ON site = value ORDER BY key LIMIT 1",
        enclosing_sites(site),
    )
    return topic


def write(db: Database, entry: SiteTopic) -> None:
    db.run("INSERT OR REPLACE INTO site_topics VALUES (?, ?, ?)", *entry)


def remove(db: Database, site: str) -> None:
    db.run("DELETE FROM site_topics WHERE site = ?", site)
