"""Marginalia, an independent index of the small, non-commercial web."""

from urllib.parse import urlencode

from hearth.engines.adapter import Ask, Kind, ReplyPage, present
from hearth.engines.model import Result
from hearth.engines.parsing import at, json_of, list_at, text_at
from hearth.net.messages import Reply, Request

API = "https://api2.marginalia-search.com"
SHARED_KEY = "public"


def request(ask: Ask) -> Request:
    params = present(
        query=ask.query.text,
        count="50",
        page=str(ask.page),
        nsfw="0" if ask.query.safe_search == "off" else "1",  # 1 switches the filter on
        lang=ask.language,
    )
    return Request(ask.address(API, "/search"), params, headers={"API-Key": ask.key or SHARED_KEY})


def parse(reply: Reply, ask: Ask) -> ReplyPage:
    answer = json_of(reply)
    results = [
        Result(text_at(entry, "url"), text_at(entry, "title"), text_at(entry, "description"))
        for entry in list_at(answer, "results")
    ]
    pages = at(answer, "pages")
    return ReplyPage(results, more=isinstance(pages, int) and ask.page < pages)


def link(ask: Ask) -> str:
    return f"https://marginalia-search.com/search?{urlencode({'query': ask.query.text})}"


KIND = Kind(
    name="marginalia",
    label="Marginalia",
    note="The small, non-commercial web. Without a key of your own you share one rate limit.",
    key_url="https://about.marginalia-search.com/article/api/",
    request=request,
    parse=parse,
    link=link,
    max_requests=2,
)
