"""/search: the results page, and the same as JSON."""

import asyncio
from contextlib import suppress
from typing import get_args

from aiohttp import web
from msgspec.structs import replace

from hearth.app import Hearth
from hearth.errors import HearthError
from hearth.rules.bangs import redirect_for
from hearth.search.impersonal import without_history
from hearth.search.outcome import Outcome, with_later_choices
from hearth.search.parameters import TABS, Parameters, Tab
from hearth.search.request import SearchRequest
from hearth.search.sources import categories_of
from hearth.store.pairings import Pairing, Role
from hearth.web.history import own_history
from hearth.web.pages import surroundings
from hearth.web.rendering import render
from hearth.web.routing import ServerState, converted

_PATIENCE_SECONDS = 1.5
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
        return await asyncio.to_thread(own_history, server, device.role, asked)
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
