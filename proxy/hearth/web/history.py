"""The My history tab of /search, as a page and as JSON."""

from aiohttp import web

from hearth.history.finder import page_as_json
from hearth.history.passages import marked
from hearth.search.parameters import Parameters
from hearth.search.request import checked_page, query_text
from hearth.search.sources import categories_of
from hearth.store.pairings import Role
from hearth.text.query_syntax import parse_query
from hearth.text.terms import words
from hearth.web.pages import surroundings
from hearth.web.rendering import render
from hearth.web.routing import ServerState

_PAGE_SIZE = 50
_LAST_PAGE = 200


def own_history(server: ServerState, role: Role, asked: Parameters) -> object:
    hearth, text = server.hearth, query_text(asked.q) if asked.q.strip() else ""
    may_list = role is Role.FULL  # paging through the whole history would be as good as an export
    has_words = bool(words(parse_query(text).text))  # operators alone list visits by day
    if not may_list and (asked.sealed or asked.pageno > 1 or not has_words):
        raise web.HTTPForbidden(
            reason="This device may search your history for words, but not list it"
        )
    found = hearth.finder.find(
        text,
        hearth.visibility(asked=asked.sealed),
        within=asked.time_range,
        limit=_PAGE_SIZE,
        offset=_PAGE_SIZE * (checked_page(asked.pageno, _LAST_PAGE) - 1),
    )
    if asked.format == "json":
        return {"query": text, "results": [page_as_json(page) for page in found.pages]}
    return render(
        "history.html",
        role=role,
        asked=asked,
        found=found,
        categories=categories_of(hearth.sources, asked.engines),
        marked=marked,
        has_more=may_list and len(found.pages) == _PAGE_SIZE and asked.pageno < _LAST_PAGE,
        **surroundings(server),
    )
