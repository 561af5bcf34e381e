"""Editing the skip list."""

from hearth.errors import HearthError
from hearth.learning.skiplist import SKIP_LIST
from hearth.store import Database
from hearth.text.urls import enclosing_sites, parse_site


def skipped_sites(db: Database) -> list[str]:
    return sorted(SKIP_LIST.get(db))


def skip(db: Database, typed: str) -> None:
    """Record no more of a site. What is recorded already stays until it is forgotten."""
    site = parse_site(typed)
    SKIP_LIST.update(db, lambda sites: sites | {site})


def stop_skipping(db: Database, typed: str) -> None:
    site = parse_site(typed)

    def without_site(sites: frozenset[str]) -> frozenset[str]:
        nearest = next((entry for entry in enclosing_sites(site) if entry in sites), site)
        if nearest != site:
            raise HearthError(f"{site} is skipped as a part of {nearest}; remove that instead.")
        return sites - {site}

    SKIP_LIST.update(db, without_site)
