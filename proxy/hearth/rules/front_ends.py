"""Opening a site's links on another front end, such as reddit.com's on old.reddit.com."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from hearth.errors import HearthError
from hearth.store import Database, front_ends
from hearth.text.urls import host_of, site_of, with_scheme

MAX_ADDRESS_LENGTH = 300


def parse_front_end(typed: str) -> str:
    """The address that takes the place of a link's scheme and host. It may have a path."""
    address = with_scheme(typed.strip().rstrip("/"))
    if len(address) > MAX_ADDRESS_LENGTH or not host_of(address) or set(address) & set("?#@ "):
        raise HearthError("Write a front end like old.reddit.com or https://example.org/reddit.")
    return address


def links_for(db: Database, urls: Sequence[str]) -> list[str | None]:
    """Where each address opens instead, if anywhere.

    A front end serves a site and its mobile twin. Other subdomains are left alone, since their
    paths would mean nothing there.
    """
    names = [(site, site.removeprefix("m.")) for site in map(site_of, urls)]
    held = front_ends.among(db, {name for pair in names for name in pair})
    return [
        _moved(url, address) if (address := held.get(site) or held.get(desktop)) else None
        for url, (site, desktop) in zip(urls, names, strict=True)
    ]


def _moved(url: str, address: str) -> str:
    parts = urlsplit(url)
    query, fragment = parts.query and f"?{parts.query}", parts.fragment and f"#{parts.fragment}"
    return f"{address}{parts.path or '/'}{query}{fragment}"
