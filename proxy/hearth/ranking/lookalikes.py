"""Results that may be imitating a page or a site that the user knows.

Likeness to the user's reading is exactly what a phishing page aims for, so it must earn nothing.
A false alarm costs little: the result stays at or below the place that the engine gave it. Pages
and sites that the user keeps returning to are the ones worth faking, so they are guarded most.
"""

import re
from collections.abc import Sequence

from hearth.ranking.context import Context, Entry
from hearth.ranking.evidence import EvidencePage
from hearth.ranking.site_heat import REGULAR
from hearth.store import visits
from hearth.text.terms import fold, terms
from hearth.text.urls import registrable_domain

_SIGN_IN = re.compile(
    r"(?<![a-z])(log[ _-]?[io]n|sign[ _-]?[io]n|(verify|confirm|unlock|update) your|reset password"
    r"|anmeld(en|ung)|einloggen|connexion|se connecter|inici(ar|o de) sesi|accedi|inloggen)"
)
_SHORTEST_NAME = 5  # a shorter one is inside many an innocent name
_FREQUENTED = 4.0  # the worth of a site's pages together
_COPIED_TERMS, _COPIED_SHARE = 3, 0.75


def find_lookalikes(
    context: Context, entries: Sequence[Entry], read: Sequence[EvidencePage]
) -> list[bool]:
    """`read` are the user's pages that are most like the results."""
    visited = visits.visited_sites(context.db, {entry.site for entry in entries})
    sites = {*visited, *(one.page.site for one in read)}
    domains = {site: registrable_domain(site) for site in sites}
    known, worth = set(domains.values()), context.usual_sites.worth
    frequented = {site for site in sites if worth.get(site, 0) >= _FREQUENTED} | {
        one.page.site
        for one in read
        if one.worth >= REGULAR or _is_sign_in(one.page.title, one.page.key)
    }
    names, frequented_names = _names_of(known), _names_of({domains[site] for site in frequented})
    titles = [frozenset(terms(one.page.title)) for one in read]
    whole_titles = {title for title in titles if len(title) >= _COPIED_TERMS}
    asked = set(terms(context.query.text))
    habitual = [t - asked for t, one in zip(titles, read, strict=True) if one.worth >= REGULAR]
    return [
        entry.domain not in known
        and (
            _is_sign_in(entry.result.title, entry.key)
            or entry.title_terms in whole_titles
            or any(_copies_most_of(entry.title_terms, title) for title in habitual)
            or _misspells_a_name(entry, names)
            or any(name in entry.site.replace("-", "") for name in frequented_names)
        )
        for entry in entries
    ]


def brand_of(domain: str) -> str:
    """What people call all the sites of a domain: `townbank` for `town-bank.co.uk`."""
    return domain.partition(".")[0].replace("-", "")


def _names_of(domains: set[str]) -> set[str]:
    names = map(brand_of, domains)
    return {name for name in names if len(name) >= _SHORTEST_NAME and name.isalpha()}


def _is_sign_in(title: str, key: str) -> bool:
    return bool(_SIGN_IN.search(fold(f"{title} {key}")))


def _copies_most_of(title: frozenset[str], original: frozenset[str]) -> bool:
    return len(title & original) >= max(_COPIED_TERMS, _COPIED_SHARE * len(original))


def _misspells_a_name(entry: Entry, names: set[str]) -> bool:
    own = brand_of(entry.domain)
    if entry.domain.startswith("xn--") and entry.result.title.isascii():
        return True  # letters of another script that pass for Latin ones
    return any(
        _is_one_slip(spelt, name)
        for spelt in {own, own.replace("rn", "m")}
        for name in names
        if name != own and (name[:2] == spelt[:2] or name[-2:] == spelt[-2:])
    )


def _is_one_slip(one: str, other: str) -> bool:
    """Whether at most one letter was added, dropped or changed."""
    if abs(len(one) - len(other)) > 1:
        return False
    shorter, longer = sorted((one, other), key=len)
    at = next((i for i, letter in enumerate(shorter) if letter != longer[i]), len(shorter))
    return longer[at + 1 :] in (shorter[at:], shorter[at + 1 :])
