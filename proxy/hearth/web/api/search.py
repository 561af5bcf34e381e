"""Answers about a query that need no engine."""

from typing import Annotated

from msgspec import Meta, Struct

from hearth.app import Hearth
from hearth.engines import Query, Result
from hearth.history.suggestions import destinations
from hearth.learning.result_pages import unwrap
from hearth.search.request import SearchRequest, query_text
from hearth.store.pairings import Pairing
from hearth.text.terms import tidy
from hearth.text.urls import host_of, page_key
from hearth.web.api.common import Asked


class Found(Struct):
    query: str
    results: Annotated[list[Result], Meta(max_length=200)]


def suggest(hearth: Hearth, asked: Asked) -> object:
    visibility = hearth.visibility()
    return {
        "suggestions": hearth.personaliser.suggestions(asked.q, visibility),
        "pages": [page._asdict() for page in destinations(hearth.profile, asked.q, visibility)],
    }


def heat(hearth: Hearth, device: Pairing, asked: Asked) -> object:
    text = query_text(asked.q)
    visibility = hearth.visibility(asked=asked.sealed_for(device)).beside_query(text)
    sites = hearth.personaliser.top_sites(text, visibility)
    return {"sites": [{"site": site.site, "heat": site.heat} for site in sites]}


def rerank(hearth: Hearth, found: Found) -> object:
    distinct: dict[str, Result] = {}
    for given in found.results:
        if host_of(url := unwrap(given.url)):
            result = Result(url, tidy(given.title[:300]), tidy(given.content[:1000]))
            distinct.setdefault(page_key(url), result)
    request = SearchRequest(Query(query_text(found.query)))
    visibility = hearth.visibility().beside_query(request.query.text)
    hits = hearth.personaliser.rerank(request, list(distinct.values()), visibility)
    return {"results": [hit.as_json() for hit in hits]}
