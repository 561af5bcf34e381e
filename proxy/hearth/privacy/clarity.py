"""Whether a search is clear, judged from the query and the engine's first results alone.

A clear search needs no hint and no deeper pages. The profile has no say, so the number of requests
tells the engine nothing. What makes a query ambiguous is being a name that many different pages go
by, as the cat, the car and the guitar all go by "jaguar".
"""

from collections import Counter
from collections.abc import Sequence

from hearth.engines import Result
from hearth.text.query_syntax import parse_query
from hearth.text.terms import has_run, terms
from hearth.text.urls import site_of

FIRST_RESULTS = 10
LONGEST_NAME = 3  # in terms; a longer query is specific enough
MANY_SITES = 3
ONE_SITE_SHARE = 0.7


def is_clear(query: str, first_page: Sequence[Result]) -> bool:
    asked, top = terms(query), first_page[:FIRST_RESULTS]
    if len(set(asked)) > LONGEST_NAME or parse_query(query).has_operators:
        return True
    if not asked or not top:
        return False
    titles = [terms(result.title) for result in top]
    sites = [site_of(result.url) for result in top]
    namesakes = {site for site, title in zip(sites, titles, strict=True) if has_run(title, asked)}
    # Few sites use the name, and the first result is on what was asked.
    if len(namesakes) < MANY_SITES:
        return set(asked) <= set(titles[0])
    # Others use the name too, but the engine is sure which site is meant.
    return Counter(sites)[sites[0]] >= ONE_SITE_SHARE * FIRST_RESULTS
