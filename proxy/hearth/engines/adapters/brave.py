"""Brave's Search API."""

import html
from urllib.parse import urlencode

from msgspec import Struct, field

from hearth.engines.adapter import ALL_CATEGORIES, Kind, PageRequest, ReplyPage, non_empty
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Extras, Infobox, Result
from hearth.engines.parsing import (
    date_of,
    decoded,
    each,
    entries,
    maybe,
    text_of_html,
    whole_number,
)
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


class BravePicture(Struct):
    src: str | None = None
    url: str | None = None


class BraveResult(Struct):
    url: str
    title: str | None = None
    description: str | None = None
    page_age: object = None
    age: object = None
    thumbnail: BravePicture | None = None
    properties: BravePicture | None = None


class BraveList(Struct):
    results: list[object]


class BraveInfobox(Struct):
    title: str
    url: str | None = None
    description: str | None = None
    long_desc: str | None = None
    attributes: object = None


class BraveQuery(Struct):
    altered: str | None = None
    more_results_available: bool | None = None


class BraveWebReply(Struct):
    query: BraveQuery
    web: BraveList = field(default_factory=lambda: BraveList([]))  # left out when nothing is found
    infobox: object = None


def request(asked: PageRequest) -> Request:
    query = asked.query
    if len(query.text) > MAX_QUERY_LENGTH or len(query.text.split()) > MAX_QUERY_WORDS:
        raise EngineError(
            Failure.UNSUPPORTED,
            f"Brave takes at most {MAX_QUERY_LENGTH} characters and {MAX_QUERY_WORDS} words.",
        )
    params = non_empty(
        q=query.text,
        country=asked.region if asked.region in _COUNTRIES else "ALL",  # none would mean the US
        search_lang=_language(asked),
    )
    if query.category == "images":
        params |= {"count": "100", "safesearch": "off" if query.safe_search == "off" else "strict"}
    else:
        params |= non_empty(
            count="20" if query.category == "web" else "50",
            offset=str(asked.page - 1),  # counts pages, not results
            safesearch=query.safe_search,
            freshness=query.time_range and f"p{query.time_range[0]}",
        )
    if query.category == "web":
        params |= {"result_filter": "web,query,infobox", "text_decorations": "false"}
    headers = {"Accept": "application/json", "X-Subscription-Token": asked.key}
    return Request(asked.address(API, f"/res/v1/{query.category}/search"), params, headers=headers)


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    if reply.status != 200:
        _raise_known_error(reply.body)
    if asked.query.category == "web":
        answer = decoded(reply, BraveWebReply)
        found, extras = answer.web, _extras(answer)
        more = answer.query.more_results_available is not False
    else:
        found, extras, more = decoded(reply, BraveList), Extras(), asked.query.category != "images"
    # The header holds the key's limits for a second and for a month, as in "1, 15000".
    per_second = whole_number(reply.headers.get("x-ratelimit-limit", "").partition(",")[0])
    results = [_result(entry) for entry in entries(found.results, BraveResult)]
    return ReplyPage(
        results, more and asked.page < LAST_PAGE, extras, allowed_per_second=per_second
    )


def link(asked: PageRequest) -> str:
    path = "search" if asked.query.category == "web" else asked.query.category
    return f"https://search.brave.com/{path}?{urlencode({'q': asked.query.text})}"


def _language(asked: PageRequest) -> str | None:
    odd = _ODD_LANGUAGES.get(asked.query.language or "") or _ODD_LANGUAGES.get(asked.language)
    return odd or (asked.language if asked.language in _LANGUAGES else None)


def _raise_known_error(body: bytes) -> None:
    if b"SUBSCRIPTION_TOKEN_INVALID" in body:
        raise EngineError(Failure.BAD_KEY)
    if b"QUOTA_LIMITED" in body or b"USAGE_LIMIT_EXCEEDED" in body:
        raise EngineError(Failure.OUT_OF_CREDIT)
    if b"RATE_LIMITED" in body:
        raise EngineError(Failure.RATE_LIMITED, retry_after=2)  # its limit is per second


def _result(entry: BraveResult) -> Result:
    """Without decorations the text holds character references, but no tags."""
    return Result(
        entry.url,
        html.unescape(entry.title or ""),
        html.unescape(entry.description or ""),
        thumbnail=entry.thumbnail.src if entry.thumbnail else None,
        image=entry.properties.url if entry.properties else None,
        published=date_of(entry.page_age or entry.age),
    )


def _extras(answer: BraveWebReply) -> Extras:
    boxes = maybe(answer.infobox, BraveList) or BraveList([])
    return Extras(
        corrections=(answer.query.altered or "",),
        infoboxes=tuple(map(_infobox, each(boxes.results, BraveInfobox))),
    )


def _infobox(box: BraveInfobox) -> Infobox:
    facts = each(box.attributes, tuple[str, str])
    return Infobox(
        text_of_html(box.title),
        text_of_html(box.long_desc or box.description),
        box.url,
        tuple((text_of_html(label), text_of_html(value)) for label, value in facts),
    )


KIND = Kind(
    name="brave",
    label="Brave",
    note="An official API with its own index. A search costs 1 to 3 requests, and 1 for a hint.",
    categories=ALL_CATEGORIES,
    needs_key=True,
    key_url="https://brave.com/search/api/",
    request=request,
    parse=parse,
    link=link,
    max_requests=3,
    requests_per_second=1,  # what a free key allows; the first reply gives the key's own limit
)
