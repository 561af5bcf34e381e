"""Dismissing a recommendation, and undoing that."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from hearth.errors import HearthError
from hearth.privacy.visibility import Visibility
from hearth.store import Database, dismissals
from hearth.text.terms import tidy
from hearth.text.urls import enclosing_sites, parse_site
from hearth.visit import MAX_QUERY_LENGTH

DismissalKind = Literal["query", "site"]


class Dismissal(Struct):
    kind: DismissalKind
    name: Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)]


def set_dismissed(db: Database, kind: DismissalKind, name: str, *, dismissed: bool) -> None:
    if kind == "site":
        dismissals.set_site(db, parse_site(name), dismissed=dismissed)
    elif not dismissals.set_query(db, tidy(name), dismissed=dismissed):
        raise HearthError("That is not one of your past searches, so it is never suggested.")


def dismissed(db: Database, visibility: Visibility) -> list[Dismissal]:
    sites = [site for site in dismissals.sites(db) if not visibility.hides_address(site)]
    queries = [one.text for one in dismissals.queries(db) if not visibility.hides_topic(one.topic)]
    return [Dismissal("site", site) for site in sites] + [Dismissal("query", q) for q in queries]


def not_dismissed(db: Database, sites: Iterable[str]) -> list[str]:
    unwanted = set(dismissals.sites(db))
    return [site for site in sites if unwanted.isdisjoint(enclosing_sites(site))]
