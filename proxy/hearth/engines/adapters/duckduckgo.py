"""DuckDuckGo, through its page for browsers without scripts. This is not an official API.

A later page must be asked for with the fields of the page's own form: without their `vqd` token
the client is taken for a robot. Images, news and videos take two requests, the first for a token.
"""

import re
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlencode

from msgspec import Struct

from hearth.engines.adapter import (
    ALL_CATEGORIES,
    Kind,
    PageRequest,
    ReplyPage,
    non_empty,
    quote_commands,
)
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Extras, Infobox, InstantAnswer, Result
from hearth.engines.parsing import (
    date_of,
    decoded,
    entries,
    parsed_html,
    require_success,
    text_of_html,
    whole_number,
)
from hearth.net.messages import Reply, Request

if TYPE_CHECKING:
    from lxml.html import HtmlElement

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
# For each category but the web: the path that its script asks, and the results on a page.
_FEEDS = {"images": ("/i.js", 100), "news": ("/news.js", 30), "videos": ("/v.js", 60)}
# Answers about the client, which for a user of Hearth would be wrong.
_ABOUT_THE_CLIENT = ("Your IP address is", "Your user agent:")


class DuckDuckGoFeed(Struct):
    results: list[object]
    next: str | None = None


class DuckDuckGoImage(Struct):
    url: str
    title: str = ""
    thumbnail: str | None = None
    image: str | None = None


class DuckDuckGoArticle(Struct):
    url: str
    title: str = ""
    excerpt: str | None = None
    date: object = None


class DuckDuckGoVideo(Struct):
    content: str  # its address
    title: str = ""
    description: str | None = None
    images: dict[str, str | None] = {}
    published: object = None


def request(asked: PageRequest) -> Request:
    if len(asked.query.text) > MAX_QUERY_LENGTH:
        raise EngineError(
            Failure.UNSUPPORTED, f"DuckDuckGo takes at most {MAX_QUERY_LENGTH} characters."
        )
    if asked.query.category != "web":
        return _feed_request(asked)
    url = asked.address(HTML_SITE, "/html/")
    if not asked.cursor:
        return Request(url, _fields(asked), like_browser=True)
    headers = {"Origin": HTML_SITE, "Referer": f"{HTML_SITE}/", "Sec-Fetch-Site": "same-origin"}
    return Request(url, form={**asked.cursor, **_fields(asked)}, headers=headers, like_browser=True)


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    if reply.status == 202:
        raise EngineError(Failure.BLOCKED)
    if reply.status in (302, 303):
        raise EngineError(Failure.UNSUPPORTED, "DuckDuckGo took the query as a command; reword it.")
    require_success(reply)
    if asked.query.category == "web":
        return _web_page(_document(reply), asked)
    return _feed_page(reply, asked) if asked.cursor else _token_page(reply)


def link(asked: PageRequest) -> str:
    category = asked.query.category
    tab = {} if category == "web" else {"ia": category, "iax": category}
    return f"{SITE}/?{urlencode(_fields(asked) | tab)}"


def _fields(asked: PageRequest) -> dict[str, str]:
    return non_empty(
        q=asked.query.text,
        kl=_region(asked),
        kp=_SAFE_SEARCH[asked.query.safe_search],
        df=asked.query.time_range and asked.query.time_range[0],
    )


def _region(asked: PageRequest) -> str:
    if odd := _ODD_REGIONS.get(asked.query.language or "") or _ODD_REGIONS.get(asked.language):
        return odd
    if (exact := f"{asked.region.lower()}-{asked.language}") in _REGIONS:
        return exact
    return next((code for code in _REGIONS if code[3:] == asked.language), "wt-wt")


def _document(reply: Reply) -> "HtmlElement":
    document = parsed_html(reply.body)
    if document.xpath("//*[@id='challenge-form' or contains(@class, 'anomaly-modal__modal')]"):
        raise EngineError(Failure.BLOCKED)
    return document


def _web_page(document: "HtmlElement", asked: PageRequest) -> ReplyPage:
    boxes = [
        box
        for box in document.xpath("//*[@id='links']//div[contains(@class, 'web-result')]")
        if not {"result--ad", "result--no-result"} & set(box.classes)
    ]
    found = [result for result in map(_web_result, boxes) if result.url]
    if not (found or document.find_class("result--no-result") or document.find_class("no-results")):
        raise EngineError(Failure.LAYOUT_CHANGED)
    results = [result for result in found if not _ADVERT.match(result.url)]
    cursor = _next_form(document, whole_number(asked.cursor.get("s", "")))
    return ReplyPage(results, bool(cursor), _extras(document), cursor)


def _web_result(box: "HtmlElement") -> Result:
    return Result(
        _target(box, ".//h2//a"),
        _text(box, ".//h2//a"),
        _text(box, ".//*[contains(@class, 'result__snippet')]"),
        published=date_of(_text(box, ".//*[@class='result__extras__url']/span[not(@class)]")),
    )


def _extras(document: "HtmlElement") -> Extras:
    corrections = (_text(document, "//*[@id='did_you_mean']//a"),)
    heading, abstract = "//*[@class='zci__heading']//a", "//*[@id='zero_click_abstract']"
    text = "".join(document.xpath(f"{abstract}//text()[not(ancestor::a)]")).strip()
    if title := _text(document, heading):
        return Extras(corrections, infoboxes=(Infobox(title, text, _target(document, heading)),))
    if text.startswith(_ABOUT_THE_CLIENT):
        return Extras(corrections)
    return Extras(corrections, answers=(InstantAnswer(text),))


def _text(within: "HtmlElement", path: str) -> str:
    return str(within.xpath(f"string({path})")).strip()


def _target(within: "HtmlElement", path: str) -> str:
    """Where a link leads, without DuckDuckGo's redirect."""
    url = _text(within, f"{path}/@href")
    wrapped = _WRAPPED.match(url)
    return unquote(wrapped[1]) if wrapped else url


def _next_form(document: "HtmlElement", offset: int) -> dict[str, str]:
    """Of the forms for "Previous" and "Next", the one that leads further on."""
    for form in document.xpath("//*[contains(@class, 'nav-link')]//form"):
        hidden = form.xpath(".//input[@type='hidden'][@name]")
        fields = {field.get("name"): field.get("value", "") for field in hidden}
        if fields.get("vqd") and whole_number(fields.get("s", "")) > offset:
            return fields
    return {}


def _feed_request(asked: PageRequest) -> Request:
    query = asked.query
    if not asked.cursor:
        params = {"q": query.text, "iar": query.category}
        return Request(asked.address(SITE, "/"), params, like_browser=True)
    safe, recent = _SAFE_SEARCH[query.safe_search], query.time_range
    if query.category == "images":
        # Maintained clients send this fixed `ct`, so it says nothing about the user.
        safe = "-1" if query.safe_search == "off" else "1"
        filters = non_empty(p=safe, ct="AT", f=recent and f"time:{recent.title()}")
    elif query.category == "news":
        filters = non_empty(p=safe, noamp="1", df=recent and recent[0])
    else:
        filters = non_empty(p=safe, f=recent and f"publishedAfter:{recent[0]}")
    return Request(
        asked.address(SITE, _FEEDS[query.category][0]),
        {"q": query.text, "o": "json", "l": _region(asked), **filters, **asked.cursor},
        headers={"Referer": f"{SITE}/"},
        like_browser=True,
        from_script=True,
    )


def _token_page(reply: Reply) -> ReplyPage:
    _document(reply)  # raises for a challenge
    token = _TOKEN.search(reply.body)
    if token is None:
        raise EngineError(Failure.LAYOUT_CHANGED)
    return ReplyPage([], more=True, cursor={"vqd": token[1].decode()}, preliminary=True)


def _feed_page(reply: Reply, asked: PageRequest) -> ReplyPage:
    feed, category = decoded(reply, DuckDuckGoFeed), asked.query.category
    if category == "images":
        results = [_image(entry) for entry in entries(feed.results, DuckDuckGoImage)]
    elif category == "news":
        results = [_article(entry) for entry in entries(feed.results, DuckDuckGoArticle)]
    else:
        results = [_video(entry) for entry in entries(feed.results, DuckDuckGoVideo)]
    offset = _FEEDS[category][1] * (asked.page - 1)  # the token was page 1
    return ReplyPage(results, bool(feed.next), cursor={**asked.cursor, "s": str(offset)})


def _image(entry: DuckDuckGoImage) -> Result:
    return Result(entry.url, entry.title, thumbnail=entry.thumbnail, image=entry.image)


def _article(entry: DuckDuckGoArticle) -> Result:
    title, excerpt = text_of_html(entry.title), text_of_html(entry.excerpt)
    return Result(entry.url, title, excerpt, published=date_of(entry.date))


def _video(entry: DuckDuckGoVideo) -> Result:
    return Result(
        entry.content,
        entry.title,
        entry.description or "",
        thumbnail=entry.images.get("medium") or entry.images.get("small"),
        published=date_of(entry.published),
    )


KIND = Kind(
    name="duckduckgo",
    label="DuckDuckGo",
    note="No key. Unofficial: Hearth presents itself as a browser, and is sometimes turned away.",
    categories=ALL_CATEGORIES,
    request=request,
    parse=parse,
    link=link,
    quote_commands=partial(quote_commands, commands=_COMMANDS, mark="'"),
    max_requests=4,
    needs_cursor=True,
    requests_per_minute=12,  # it reportedly shows a CAPTCHA at about the thirteenth
)
