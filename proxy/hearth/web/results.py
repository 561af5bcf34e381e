"""/search, as a page and as JSON: web results, their thumbnails, and the My history tab."""

import asyncio
from contextlib import suppress
from typing import get_args

from aiohttp import web
from msgspec.structs import replace

from hearth.app import Hearth
from hearth.demo.samples import sample_picture
from hearth.errors import HearthError
from hearth.history.finder import page_as_json
from hearth.history.passages import marked
from hearth.rules.bangs import redirect_for
from hearth.search.impersonal import without_history
from hearth.search.outcome import Outcome, with_later_choices
from hearth.search.parameters import TABS, Parameters, Tab
from hearth.search.request import SearchRequest, checked_page, query_text
from hearth.search.sources import categories_of
from hearth.store.pairings import Pairing, Role
from hearth.text.query_syntax import parse_query
from hearth.text.terms import words
from hearth.web.pages import surroundings
from hearth.web.rendering import render
from hearth.web.routing import ServerState, converted

_PATIENCE_SECONDS = 1.5
_PAGE_SIZE, _LAST_PAGE = 50, 200  # of My history
_LANGUAGES = {
    "all": "Any language", "en": "English", "en-US": "English (US)", "en-GB": "English (UK)",
    "en-IN": "English (India)", "de-DE": "Deutsch", "es-ES": "Español", "fr-FR": "Français",
    "it-IT": "Italiano", "nl-NL": "Nederlands", "pl-PL": "Polski", "pt-BR": "Português",
    "sv-SE": "Svenska", "tr-TR": "Türkçe", "ru-RU": "Русский", "uk-UA": "Українська",
    "ja-JP": "日本語", "ko-KR": "한국어", "zh-CN": "中文",
}  # fmt: skip


async def search(server: ServerState, device: Pairing, request: web.Request) -> object:
    asked = _permitted(await _parameters(request), device.role)
    hearth, as_page = server.hearth, asked.format == "html"
    if asked.tab == "history":
        return await asyncio.to_thread(_own_history, server, device.role, asked)
    if as_page and not asked.q.strip():
        raise web.HTTPSeeOther("/")
    wanted = await asyncio.to_thread(_request, hearth, asked)
    if target := await _bang(hearth, wanted):
        return web.Response(status=302, headers={"Location": target})
    if asked.retry:
        await hearth.searcher.allow_retry(asked.retry)
    if not as_page:
        outcome = _shown_to(device.role, await _search(hearth, device.role, wanted))
        return outcome.as_json() | {"model_problem": _model_problem(hearth, device.role)}

    is_reload = request.headers.get("Cache-Control") == "max-age=0"
    shown = recalled = None if is_reload else await _recalled(hearth, asked.view, wanted)
    if shown is None:
        has_thumbnails = asked.tab in ("images", "videos")  # which are fetched as one whole set
        patience = None if has_thumbnails else _PATIENCE_SECONDS
        shown = await _search(hearth, device.role, wanted, patience)
    return await asyncio.to_thread(
        _results_page, server, device.role, asked, _shown_to(device.role, shown), bool(recalled)
    )


def describe(hearth: Hearth) -> object:
    """What SearXNG's clients ask before they search."""
    engines = [
        {"name": one.name, "enabled": True, "categories": [TABS[kind] for kind in one.categories]}
        for one in hearth.sources.all()
    ]
    return {"instance_name": "Hearth", "categories": get_args(Tab), "engines": engines}


async def _parameters(request: web.Request) -> Parameters:
    form = {}
    with suppress(ValueError, LookupError):  # not UTF-8, or not well formed
        form = dict(await request.post())
    if request.body_exists and not form:
        raise HearthError("Send the parameters as a form, in UTF-8.")
    fields = {name: value for name, value in {**request.query, **form}.items() if value != ""}
    return converted(fields, Parameters, from_text=True)


async def _recalled(hearth: Hearth, view: str | None, wanted: SearchRequest) -> Outcome | None:
    outcome = await hearth.searcher.recall(view) if view else None
    if outcome is None or outcome.request != wanted:
        return None
    return await asyncio.to_thread(with_later_choices, outcome, hearth.profile.db)


async def _search(
    hearth: Hearth, role: Role, wanted: SearchRequest, patience: float | None = None
) -> Outcome:
    outcome = await hearth.searcher.search(wanted, patience)
    if role is not Role.SEARCH:
        hearth.note_shown(outcome)
    return outcome


def _permitted(asked: Parameters, role: Role) -> Parameters:
    """A lens would let a search-only device probe for the user's interests, one at a time."""
    if role is not Role.SEARCH:
        return asked
    if asked.tab == "history":
        raise web.HTTPForbidden(reason="This device may only search the web")
    return replace(asked, only=None, without=None, like=None)


def _shown_to(role: Role, outcome: Outcome) -> Outcome:
    return without_history(outcome) if role is Role.SEARCH else outcome


def _model_problem(hearth: Hearth, role: Role) -> str | None:
    return hearth.models.problem if role is Role.FULL else None


def _request(hearth: Hearth, asked: Parameters) -> SearchRequest:
    """Like SearXNG, pass over engines that are not here: its clients ask for Google and Bing."""
    sources = hearth.sources.all() if asked.engines else ()
    here = {name for one in sources for name in (one.name, one.operator)}
    named = (name.strip() for name in (asked.engines or "").split(","))
    engine = next((name for name in named if name in here), None)
    return replace(asked, engines=engine).request(hearth.profile)


async def _bang(hearth: Hearth, wanted: SearchRequest) -> str | None:
    text = wanted.query.text
    return await asyncio.to_thread(redirect_for, hearth.profile.db, text) if "!" in text else None


def _results_page(
    server: ServerState, role: Role, asked: Parameters, outcome: Outcome, is_recalled: bool
) -> web.Response:
    hits = outcome.hits
    if asked.shown_order == "engine":
        hits = sorted(hits, key=lambda hit: hit.engine_rank)
    return render(
        "results.html",
        role=role,
        asked=asked,
        outcome=outcome,
        hits=hits,
        is_recalled=is_recalled,
        sense=outcome.senses.index(asked.sense) if asked.sense in outcome.senses else None,
        categories=categories_of(server.hearth.sources, asked.engines),
        languages=_LANGUAGES,
        sources=server.hearth.sources.all(),
        listed=server.hearth.sources.listed(),
        model_problem=_model_problem(server.hearth, role),
        **surroundings(server),
    )


async def thumbnail(server: ServerState, *, view: str, address: str) -> web.Response:
    """Only for addresses that an engine returned for a search that was just shown."""
    hearth = server.hearth
    outcome = await hearth.searcher.recall(view)
    if outcome is None or address not in outcome.thumbnails:
        raise web.HTTPNotFound
    if server.demo:
        return web.Response(body=sample_picture(address), content_type="image/svg+xml")
    client = hearth.sources.client()
    if picture := await hearth.thumbnails.one_of(outcome.thumbnails, address, client):
        return web.Response(body=picture.body, content_type=picture.content_type)
    raise web.HTTPNotFound


def _own_history(server: ServerState, role: Role, asked: Parameters) -> object:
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
