"""Brave's Search API."""

import html
from typing import Any
from urllib.parse import urlencode

from hearth.engines.adapter import Ask, Kind, ReplyPage, present
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Result
from hearth.engines.parsing import at, json_of, list_at, text_at
from hearth.net.messages import Reply, Request

API = "https://api.search.brave.com"
MAX_QUERY_LENGTH, MAX_QUERY_WORDS = 400, 50
LAST_PAGE = 10

# It refuses the whole request for a country or a language that is not on its lists.
_COUNTRIES = """AR AU AT BE BR CA CL DK FI FR DE HK IN ID IT JP KR MY MX NL NZ NO CN PL PT PH RU SA
    ZA ES SE CH TW TR GB US""".split()  # noqa: SIM905
_LANGUAGES = """ar eu bn bg ca hr cs da nl en et fi fr gl de gu he hi hu is it kn ko lv lt ms ml mr
    nb pl pa ro ru sr sk sl es sv ta te th tr uk vi""".split()  # noqa: SIM905
_ODD_LANGUAGES = {
    "en-GB": "en-gb",
    "ja": "jp",
    "no": "nb",
    "pt": "pt-pt",
    "pt-BR": "pt-br",
    "zh": "zh-hans",
    "zh-HK": "zh-hant",
    "zh-TW": "zh-hant",
}


def request(ask: Ask) -> Request:
    query = ask.query
    if len(query.text) > MAX_QUERY_LENGTH or len(query.text.split()) > MAX_QUERY_WORDS:
        raise EngineError(
            Failure.UNSUPPORTED,
            f"Brave takes at most {MAX_QUERY_LENGTH} characters and {MAX_QUERY_WORDS} words.",
        )
    params = present(
        q=query.text,
        country=ask.region if ask.region in _COUNTRIES else None,
        search_lang=_language(ask),
    )
    if query.category == "images":
        params |= {"count": "100", "safesearch": "off" if query.safe_search == "off" else "strict"}
    else:
        params |= present(
            count="20",
            offset=str(ask.page - 1),  # counts pages, not results
            safesearch=query.safe_search,
            freshness=query.time_range and f"p{query.time_range[0]}",
            result_filter="web,query",
            text_decorations="false",
        )
    headers = {"Accept": "application/json", "X-Subscription-Token": ask.key}
    return Request(ask.address(API, f"/res/v1/{query.category}/search"), params, headers=headers)


def parse(reply: Reply, ask: Ask) -> ReplyPage:
    if reply.status != 200:
        _raise_known_error(reply.body)
    answer = json_of(reply)
    if ask.query.category == "images":
        return ReplyPage([_result(entry) for entry in list_at(answer, "results")], more=False)
    if at(answer, "type") == "search" and at(answer, "web") is None:
        return ReplyPage([], more=False)
    more = at(answer, "query", "more_results_available") is not False and ask.page < LAST_PAGE
    return ReplyPage([_result(entry) for entry in list_at(answer, "web", "results")], more)


def link(ask: Ask) -> str:
    path = "images" if ask.query.category == "images" else "search"
    return f"https://search.brave.com/{path}?{urlencode({'q': ask.query.text})}"


def _language(ask: Ask) -> str | None:
    odd = _ODD_LANGUAGES.get(ask.query.language or "") or _ODD_LANGUAGES.get(ask.language)
    return odd or (ask.language if ask.language in _LANGUAGES else None)


def _raise_known_error(body: bytes) -> None:
    if b"SUBSCRIPTION_TOKEN_INVALID" in body:
        raise EngineError(Failure.BAD_KEY)
    if b"QUOTA_LIMITED" in body or b"USAGE_LIMIT_EXCEEDED" in body:
        raise EngineError(Failure.OUT_OF_CREDIT)
    if b"RATE_LIMITED" in body:
        raise EngineError(Failure.RATE_LIMITED, retry_after=2)  # its limit is per second


def _result(entry: Any) -> Result:
    """Without decorations the text holds character references, but no tags."""
    return Result(
        text_at(entry, "url"),
        html.unescape(text_at(entry, "title")),
        html.unescape(text_at(entry, "description")),
        thumbnail=text_at(entry, "thumbnail", "src"),
        image=text_at(entry, "properties", "url"),
    )


KIND = Kind(
    name="brave",
    label="Brave",
    note="An official API with its own index. Billed by request: up to 3, and 1 for a hint.",
    categories=("web", "images"),
    needs_key=True,
    key_url="https://brave.com/search/api/",
    request=request,
    parse=parse,
    link=link,
    max_requests=3,
)
