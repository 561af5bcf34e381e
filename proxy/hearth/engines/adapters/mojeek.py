"""Mojeek's Search API. It takes the key in the address, which therefore no message may quote."""

from datetime import UTC, datetime
from urllib.parse import urlencode

from msgspec import Struct

from hearth.engines.adapter import Kind, PageRequest, ReplyPage, non_empty
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Result
from hearth.engines.parsing import SPANS, decoded, entries, text_of_html
from hearth.net.messages import Reply, Request

API = "https://api.mojeek.com"
PAGE_SIZE = 10  # the most that every plan allows


class MojeekResult(Struct):
    url: str
    title: str | None = None
    desc: str | None = None


class MojeekResponse(Struct):
    status: str = "OK"  # a failure comes with HTTP status 200 too
    results: list[object] | None = None


class MojeekReply(Struct):
    response: MojeekResponse


def request(asked: PageRequest) -> Request:
    query = asked.query
    params = non_empty(
        q=query.text,
        api_key=asked.key,
        fmt="json",
        t=str(PAGE_SIZE),
        s=str(PAGE_SIZE * (asked.page - 1) + 1),
        lb=asked.language.upper(),
        rb=asked.region,
        since=query.time_range and f"{datetime.now(UTC) - SPANS[query.time_range]:%Y%m%d}",
    )
    return Request(asked.address(API, "/search"), params)


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    response = decoded(reply, MojeekReply).response
    if response.status != "OK":
        raise EngineError(_cause(response.status.lower()))
    if response.results is None:
        raise EngineError(Failure.LAYOUT_CHANGED)
    results = [
        Result(entry.url, text_of_html(entry.title), text_of_html(entry.desc))
        for entry in entries(response.results, MojeekResult)
    ]
    return ReplyPage(results, more=True)


def link(asked: PageRequest) -> str:
    return f"https://www.mojeek.com/search?{urlencode({'q': asked.query.text})}"


def _cause(status: str) -> Failure:
    if "limit" in status:
        return Failure.RATE_LIMITED
    return Failure.BAD_KEY if "key" in status else Failure.UNAVAILABLE


KIND = Kind(
    name="mojeek",
    label="Mojeek",
    note="An official API with its own index. 1 to 5 billed requests, and 1 for a hint.",
    needs_key=True,
    key_url="https://www.mojeek.com/services/search/web-search-api/",
    request=request,
    parse=parse,
    link=link,
    requests_per_second=5,
)
