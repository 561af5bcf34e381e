"""Signal: the sites that a query warms, through the user's graph."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from hearth.store import queries
from hearth.store.opinions import Opinion
from hearth.store.visits import ChosenPage
from hearth.text.terms import terms
from hearth.text.urls import enclosing_sites

MENTION = 0.05  # a page that holds the query's words, against a result chosen for the query
_BY_RATING = {1: -1.0, 2: -0.5, 3: 0.0, 4: 0.25, 5: 0.5}
_PAGE_RATING = 0.5  # what a page's rating says of its site


def query_sources(
    query: str, past: Iterable[ChosenPage], mentioning: Sequence[str]
) -> dict[str, float]:
    """Heat for the sites chosen after this and similar queries, and for those that mention it."""
    asked, wanted = queries.key_of(query), set(terms(query))
    sources: dict[str, float] = defaultdict(float)
    for choice in past:
        likeness = 1.0 if choice.query == asked else _overlap(wanted, set(terms(choice.query))) / 2
        sources[choice.site] += likeness * math.log2(1 + choice.times)
    for site in mentioning:  # however many there are, they weigh less than one choice
        sources[site] += min(MENTION, 0.5 / len(mentioning))
    return sources


def rating_sources(opinions: Iterable[Opinion]) -> dict[str, float]:
    """Good ratings are heat, and bad ones cold."""
    sources: dict[str, float] = defaultdict(float)
    for opinion in opinions:
        if opinion.rating:
            sources[opinion.site] += _BY_RATING[opinion.rating] * (
                _PAGE_RATING if opinion.key else 1
            )
    return {site: max(-1, min(amount, _BY_RATING[5])) for site, amount in sources.items() if amount}


def heat_at(site: str, heat: Mapping[str, float]) -> float:
    """From -1 to 1. A site without heat of its own has that of the domain above it."""
    return math.tanh(next((heat[above] for above in enclosing_sites(site) if above in heat), 0))


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)
