"""DuckDuckGo, through its page for browsers without scripts. This is no official API.

A later page must be asked for with the fields of the page's own form: without their `vqd` token
the client is taken for a robot. Images take two requests, the first for such a token.
"""

import re
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlencode

from hearth.engines.adapter import Ask, Kind, ReplyPage, present
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Result
from hearth.engines.parsing import at, json_of, list_at, require_success, text_at
from hearth.engines.shielding import shield
from hearth.net.messages import Reply, Request

if TYPE_CHECKING:
    from bs4 import Tag

SITE = "https://duckduckgo.com"
HTML_SITE = "https://html.duckduckgo.com"
MAX_QUERY_LENGTH = 499

# !w and w! redirect to another site; a lone ! and a leading backslash to the first result.
_COMMANDS = re.compile(r"!(\w[^\"]*)?|\w+!|\\\w+")
_SAFE_SEARCH = {"off": "-2", "moderate": "-1", "strict": "1"}
_WRAPPED = re.compile(r"(?:(?:https?:)?//duckduckgo\.com)?/l/\?(?:[^&]*&)*?uddg=([^&]*)")
_ADVERT = re.compile(r"(https?:)?//duckduckgo\.com/y\.js")
_TOKEN = re.compile(rb"""vqd=["']?([\d-]{1,100})""")

# It knows regions, not languages. The first region of a language stands for that language.
_REGIONS = """us-en uk-en au-en ca-en ie-en in-en nz-en ph-en sg-en za-en de-de at-de ch-de fr-fr
    be-fr ca-fr ch-fr es-es ar-es cl-es co-es mx-es pe-es us-es br-pt pt-pt nl-nl be-nl it-it
    bg-bg cz-cs dk-da ee-et fi-fi gr-el hr-hr hu-hu lt-lt lv-lv no-no pl-pl ro-ro ru-ru se-sv
    sk-sk sl-sl tr-tr ua-uk es-ca cn-zh""".split()  # noqa: SIM905
_ODD_REGIONS = {
    "en-GB": "uk-en",
    "zh-TW": "tw-tzh",
    "zh-HK": "hk-tzh",
    "ar": "xa-ar",
    "ja": "jp-jp",
    "ko": "kr-kr",
    "nb": "no-no",
}


def request(ask: Ask) -> Request:
    if len(ask.query.text) > MAX_QUERY_LENGTH:
        raise EngineError(
            Failure.UNSUPPORTED, f"DuckDuckGo takes at most {MAX_QUERY_LENGTH} characters."
        )
    if ask.query.category == "images":
        return _image_request(ask)
    return Request(
        ask.address(HTML_SITE, "/html/"),
        form={**(ask.cursor or {"b": ""}), **_fields(ask)},
        headers={"Referer": f"{HTML_SITE}/", "Sec-Fetch-Site": "same-origin"},
        like_browser=True,
    )


def parse(reply: Reply, ask: Ask) -> ReplyPage:
    if reply.status == 202:
        raise EngineError(Failure.BLOCKED)
    if reply.status in (302, 303):
        raise EngineError(Failure.UNSUPPORTED, "DuckDuckGo took the query as a command; reword it.")
    require_success(reply)
    if ask.query.category == "web":
        return _web_page(reply, ask)
    return _image_page(reply, ask) if ask.cursor else _token_page(reply)


def link(ask: Ask) -> str:
    tab = {"ia": "images", "iax": "images"} if ask.query.category == "images" else {}
    return f"{SITE}/?{urlencode(_fields(ask) | tab)}"


def _fields(ask: Ask) -> dict[str, str]:
    return present(
        q=ask.query.text,
        kl=_region(ask),
        kp=_SAFE_SEARCH[ask.query.safe_search],
        df=ask.query.time_range and ask.query.time_range[0],
    )


def _region(ask: Ask) -> str:
    if odd := _ODD_REGIONS.get(ask.query.language or "") or _ODD_REGIONS.get(ask.language):
        return odd
    if (exact := f"{ask.region.lower()}-{ask.language}") in _REGIONS:
        return exact
    return next((code for code in _REGIONS if code[3:] == ask.language), "wt-wt")


def _document(reply: Reply) -> "Tag":
    from bs4 import BeautifulSoup

    document = BeautifulSoup(b"<html>" + reply.body, "lxml", from_encoding="utf-8")
    if document.select_one("#challenge-form, .anomaly-modal__modal"):
        raise EngineError(Failure.BLOCKED)
    return document


def _web_page(reply: Reply, ask: Ask) -> ReplyPage:
    document = _document(reply)
    entries = document.select("#links .web-result:not(.result--ad, .result--no-result)")
    if not entries and not document.select_one(".result--no-result, .no-results"):
        raise EngineError(Failure.LAYOUT_CHANGED)
    results = [result for result in map(_web_result, entries) if not _ADVERT.match(result.url)]
    cursor = _next_form(document, _offset(ask.cursor.get("s", "")))
    return ReplyPage(results, more=bool(cursor), cursor=cursor)


def _web_result(entry: "Tag") -> Result:
    heading, snippet = entry.select_one("h2 a"), entry.select_one(".result__snippet")
    if heading is None:
        return Result("", "")
    url = str(heading.get("href", ""))
    if wrapped := _WRAPPED.match(url):
        url = unquote(wrapped[1])
    return Result(url, heading.text, snippet.text if snippet else "")


def _next_form(document: "Tag", offset: int) -> dict[str, str]:
    """Of the forms for "Previous" and "Next", the one that leads further on."""
    for form in document.select(".nav-link form"):
        hidden = form.select("input[type=hidden][name]")
        fields = {str(field["name"]): str(field.get("value", "")) for field in hidden}
        if fields.get("vqd") and _offset(fields.get("s", "")) > offset:
            return fields
    return {}


def _offset(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _image_request(ask: Ask) -> Request:
    if not ask.cursor:
        params = {"q": ask.query.text, "iar": "images"}
        return Request(ask.address(SITE, "/"), params, like_browser=True)
    params = present(
        q=ask.query.text,
        o="json",
        l=_region(ask),
        p="-1" if ask.query.safe_search == "off" else "1",
        f=ask.query.time_range and f"time:{ask.query.time_range.title()}",
        **ask.cursor,
    )
    headers = {
        "Accept": "*/*",
        "Referer": f"{SITE}/",
        "Sec-Fetch-Dest": "empty",
        "Sec-Fetch-Mode": "cors",
        "Sec-Fetch-Site": "same-origin",
    }
    return Request(ask.address(SITE, "/i.js"), params, headers=headers, like_browser=True)


def _token_page(reply: Reply) -> ReplyPage:
    _document(reply)  # raises for a challenge
    token = _TOKEN.search(reply.body)
    if token is None:
        raise EngineError(Failure.LAYOUT_CHANGED)
    return ReplyPage([], more=True, cursor={"vqd": token[1].decode()}, preliminary=True)


def _image_page(reply: Reply, ask: Ask) -> ReplyPage:
    answer = json_of(reply)
    results = [
        Result(
            text_at(entry, "url"),
            text_at(entry, "title"),
            thumbnail=text_at(entry, "thumbnail"),
            image=text_at(entry, "image"),
        )
        for entry in list_at(answer, "results")
    ]
    cursor = {**ask.cursor, "s": str(100 * (ask.page - 1))}  # the token was page 1
    return ReplyPage(results, more=bool(at(answer, "next")), cursor=cursor)


KIND = Kind(
    name="duckduckgo",
    label="DuckDuckGo",
    note="No key. Unofficial: Hearth presents itself as a browser, and is sometimes turned away.",
    categories=("web", "images"),
    request=request,
    parse=parse,
    link=link,
    shield=partial(shield, commands=_COMMANDS, mark="'"),
    max_requests=4,
    parses_html=True,
)
