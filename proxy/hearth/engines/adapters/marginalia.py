"""Marginalia, an independent index of the small, non-commercial web."""

from urllib.parse import urlencode

from msgspec import Struct

from hearth.engines.adapter import Kind, PageRequest, ReplyPage, non_empty
from hearth.engines.model import Result
from hearth.engines.parsing import decoded, entries
from hearth.net.messages import Reply, Request

API = "https://api2.marginalia-search.com"
SHARED_KEY = "public"
LANGUAGES = ("en", "sv", "fr", "de", "fa")  # it fails on any other


class MarginaliaResult(Struct):
    url: str
    title: str | None = None
    description: str | None = None


class MarginaliaReply(Struct):
    results: list[object]
    pages: int = 1


def request(asked: PageRequest) -> Request:
    params = non_empty(
        query=asked.query.text,
        count="50",
        page=str(asked.page),
        nsfw="0" if asked.query.safe_search == "off" else "1",  # 1 switches the filter on
        lang=asked.language if asked.language in LANGUAGES else None,
    )
    headers = {"API-Key": asked.key or SHARED_KEY}
    return Request(asked.address(API, "/search"), params, headers=headers)


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    answer = decoded(reply, MarginaliaReply)
    results = [
        Result(entry.url, entry.title or "", entry.description or "")
        for entry in entries(answer.results, MarginaliaResult)
    ]
    return ReplyPage(results, more=asked.page < answer.pages)


def link(asked: PageRequest) -> str:
    return f"https://marginalia-search.com/search?{urlencode({'query': asked.query.text})}"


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
