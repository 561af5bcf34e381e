"""Results that may be imitating a page or a site that the user knows.

Likeness to the user's reading is exactly what a phishing page aims for, so it must earn nothing.
A false alarm costs little: the result keeps the place that the engine gave it.
"""

import re
from collections.abc import Sequence

from hearth.ranking.context import Context, Entry
from hearth.store import visits
from hearth.store.pages import Page
from hearth.text.terms import fold, terms
from hearth.text.urls import registrable_domain

_SIGN_IN = re.compile(
    r"(?<![a-z])(log[ _-]?[io]n|sign[ _-]?[io]n|(verify|confirm|unlock|update) your|reset password"
    r"|anmeld(en|ung)|einloggen|connexion|se connecter|inici(ar|o de) sesi|accedi|inloggen)"
)
_SHORTEST_NAME = 5  # a shorter one is inside many an innocent name
_COPIED_TERMS, _COPIED_SHARE = 3, 0.75


def find_lookalikes(context: Context, entries: Sequence[Entry], read: Sequence[Page]) -> list[bool]:
    """`read` are the user's pages that are most like the results."""
    visited = visits.visited_sites(context.db, {entry.site for entry in entries})
    known = {registrable_domain(site) for site in {*visited, *(page.site for page in read)}}
    names = {
        name for name in map(brand_of, known) if len(name) >= _SHORTEST_NAME and name.isalpha()
    }
    asked = set(terms(context.query.text))
    titles = [set(terms(page.title)) - asked for page in read]
    titles = [title for title in titles if len(title) >= _COPIED_TERMS]
    return [
        entry.domain not in known
        and (
            bool(_SIGN_IN.search(fold(f"{entry.result.title} {entry.key}")))
            or any(_copies(entry.title_terms, title) for title in titles)
            or _borrows_a_name(entry, names)
        )
        for entry in entries
    ]


def brand_of(domain: str) -> str:
    """What people call all the sites of a domain: `townbank` for `town-bank.co.uk`."""
    return domain.partition(".")[0].replace("-", "")


def _copies(title: frozenset[str], original: set[str]) -> bool:
    shared = len(title & original)
    return shared >= _COPIED_TERMS and shared >= _COPIED_SHARE * len(original)


def _borrows_a_name(entry: Entry, names: set[str]) -> bool:
    host, own = entry.site.replace("-", ""), brand_of(entry.domain).replace("rn", "m")
    has_foreign_letters = entry.domain.startswith("xn--") and entry.result.title.isascii()
    return has_foreign_letters or any(name in host or _is_one_slip(own, name) for name in names)


def _is_one_slip(one: str, other: str) -> bool:
    """Whether one letter was added, dropped or changed."""
    if abs(len(one) - len(other)) > 1 or (one[:2] != other[:2] and one[-2:] != other[-2:]):
        return False
    shorter, longer = sorted((one, other), key=len)
    at = next((i for i, letter in enumerate(shorter) if letter != longer[i]), len(shorter))
    return longer[at + 1 :] in (shorter[at:], shorter[at + 1 :])
