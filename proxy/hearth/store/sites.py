"""Validating a typed site: a public suffix (`co.uk`) or a bare name (`youtube`) is refused."""

from hearth.errors import HearthError
from hearth.store.database import Database
from hearth.text.urls import is_public_suffix, parse_site

# Suffixes such as gov.uk and nhs.uk belong to one body, whose portal has that very name.
_PORTALS = ("gov.", "gob.", "gouv.", "nhs.")


def require_site(db: Database, typed: str, *, for_forgetting: bool = False) -> str:
    """The site that the user named. A rule may also cover a whole host, such as `github.io`.

    A few public suffixes are sites as well, such as www.gov.uk. One is accepted when it is written
    with its `www.`, or when the profile already knows it as a site.
    """
    site = parse_site(typed)
    if not is_public_suffix(site, hosting_too=for_forgetting):
        return site
    if site.startswith(_PORTALS) and not for_forgetting:
        return site
    if f"www.{site}" in typed.lower() or _is_known(db, site):
        return site
    if "." not in site:
        raise HearthError(f"{site!r} is not a site; write its whole name, like example.org.")
    raise HearthError(
        f"{site} is an ending that many sites share; name one of them, like example.{site}"
        f" or www.{site}."
    )


def _is_known(db: Database, site: str) -> bool:
    tables = ("pages", "opinions", "site_rules", "front_ends")
    return any(db.value(f"SELECT 1 FROM {table} WHERE site = ? LIMIT 1", site) for table in tables)
