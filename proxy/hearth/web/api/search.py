"""Answers about a query that need no engine."""

from typing import Annotated

from msgspec import Meta

from hearth.actions.suggestions import related_searches, top_sites
from hearth.app import Hearth
from hearth.engines import Query, Result
from hearth.history.suggestions import destinations
from hearth.learning.result_pages import unwrap
from hearth.privacy.visibility import Visibility
from hearth.search.request import SearchRequest, query_text
from hearth.text.terms import tidy
from hearth.text.urls import host_of, page_key
from hearth.visit import MAX_QUERY_LENGTH

Results = Annotated[list[Result], Meta(max_length=200)]


def suggest(hearth: Hearth, *, q: Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)]) -> object:
    visibility = hearth.visibility()
    return {
        "suggestions": hearth.personaliser.suggestions(q, visibility),
        "pages": destinations(hearth.profile, q, visibility),
    }


def heat(hearth: Hearth, visibility: Visibility, *, q: str) -> object:
    return {"sites": top_sites(hearth, q, visibility)}


def related(hearth: Hearth, visibility: Visibility, *, q: str) -> object:
    return {"queries": related_searches(hearth, q, visibility)}


def rerank(hearth: Hearth, *, query: str, results: Results) -> object:
    distinct: dict[str, Result] = {}
    for given in results:
        if host_of(url := unwrap(given.url)):
            result = Result(url, tidy(given.title[:300]), tidy(given.content[:1000]))
            distinct.setdefault(page_key(url), result)
    request = SearchRequest(Query(query_text(query)))
    visibility = hearth.visibility().beside_query(request.query.text)
    hits = hearth.personaliser.rerank(request, list(distinct.values()), visibility)
    return {"results": [hit.as_json() for hit in hits]}
