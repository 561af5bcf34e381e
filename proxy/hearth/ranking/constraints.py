"""What no score may override: the query's own words, and fresh news.

Each constraint holds results back or keeps them in place, so with nothing known of the user the
engine's order stands.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from hearth.errors import HearthError
from hearth.privacy.clarity import is_clear
from hearth.ranking.context import Context, Entry
from hearth.ranking.lookalikes import brand_of
from hearth.ranking.site_heat import REGULAR
from hearth.ranking.term_space import Matrix
from hearth.store.skiplist import SKIP_LIST
from hearth.text.query_syntax import ParsedQuery
from hearth.text.site_names import names_spelled_in
from hearth.text.terms import words
from hearth.text.urls import enclosing_sites, parse_site

FRESH_SECONDS = 3 * 86_400
# Results that the extension sends have no date but the one in their text.
_SAYS_FRESH = re.compile(
    r"\b(\d+|an?) (min(ute)?|hour|hr)s? ago\b|\b(1|a) day ago\b", re.IGNORECASE
)
_SHORTEST_BRAND = 3

Flags = NDArray[np.bool_]


def constrained_order(
    context: Context,
    entries: Sequence[Entry],
    scores: Matrix,
    lookalikes: Sequence[bool],
    *,
    knows_the_sense: bool,
) -> list[int]:
    """Positions in `entries`, best first."""
    wanted = np.argsort(-_with_own_branch_first(context, entries, scores), kind="stable").tolist()
    waits_for = np.zeros((len(entries), len(entries)), bool)
    for has_it in (*_obeying(context.query, entries), _fresh_news(entries, context.now)):
        waits_for |= np.tril(np.outer(~has_it, has_it))
    if _names_the_first_site(context, entries, knows_the_sense=knows_the_sense):
        # Some result of that site leads, so the others wait for its best one that is free to.
        leader = next(
            i
            for i in wanted
            if entries[i].domain == entries[0].domain
            and not waits_for[i].any()
            and not (i and lookalikes[i])
        )
        wanted.sort(key=lambda i: i != leader)
    order: list[int] = []
    waiting = waits_for.sum(axis=1)
    while wanted:
        best = next(i for i in wanted if not waiting[i] and not (lookalikes[i] and i > len(order)))
        wanted.remove(best)
        order.append(best)
        waiting -= waits_for[:, best]
    return sorted(order, key=lambda i: -context.choices.habit(entries[i].key))


def _obeying(query: ParsedQuery, entries: Sequence[Entry]) -> Iterator[Flags]:
    """For each operator in the query, which results obey it."""
    if not query.has_operators:
        return
    texts = [f"{_spaced(e.result.title)}|{_spaced(e.result.content)}" for e in entries]
    for phrase in query.phrases:
        yield np.array([_spaced(phrase) in text for text in texts])
    for phrase in query.excluded:
        yield np.array([_spaced(phrase) not in text for text in texts])
    yield _on_any(query.sites, entries)
    yield ~_on_any(query.excluded_sites, entries)


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def _on_any(typed_sites: Sequence[str], entries: Sequence[Entry]) -> Flags:
    sites = set()
    for typed in typed_sites:
        with suppress(HearthError):  # the engine has made of it what it could
            sites.add(parse_site(typed.lstrip(".")))
    return np.array([not sites.isdisjoint(enclosing_sites(entry.site)) for entry in entries])


def _fresh_news(entries: Sequence[Entry], now: float) -> Flags:
    """The fresh results, if the engine leads with such."""
    fresh = np.array(
        [
            now - result.published.timestamp() < FRESH_SECONDS
            if result.published
            else bool(_SAYS_FRESH.search(f"{result.title} {result.content}"))
            for result in (entry.result for entry in entries)
        ]
    )
    return fresh if fresh[0] or fresh[:5].sum() > 1 else np.zeros_like(fresh)


def _names_the_first_site(
    context: Context, entries: Sequence[Entry], *, knows_the_sense: bool
) -> bool:
    """A name alone, such as "jaguar", may mean something else to a user who never goes there."""
    first, said = entries[0], words(context.query.text)
    name = brand_of(first.domain)
    if name not in names_spelled_in(context.query.text):
        return False
    return (
        name != "".join(said)
        or not knows_the_sense
        or first.site in context.usual_sites.worth
        or not SKIP_LIST.get(context.db).isdisjoint(enclosing_sites(first.site))
        or is_clear(context.query.text, [entry.result for entry in entries])
    )


def _with_own_branch_first(context: Context, entries: Sequence[Entry], scores: Matrix) -> Matrix:
    """Of the sites that carry a word of the query in their names, the user's own scores best."""
    scores = scores.copy()
    is_own = np.array([context.usual_sites.worth.get(e.site, 0) >= REGULAR for e in entries])
    labels = [re.split(r"[.-]", entry.site)[:-1] for entry in entries]
    for word in dict.fromkeys(words(context.query.text)) if is_own.any() else ():
        has_it = np.array([any(label.startswith(word) for label in its) for its in labels])
        own, others = np.flatnonzero(has_it & is_own), has_it & ~is_own
        if len(word) >= _SHORTEST_BRAND and len(own) and others.any():
            best = own[scores[own].argmax()]
            scores[best] = max(scores[best], np.nextafter(scores[others].max(), np.inf))
    return scores
