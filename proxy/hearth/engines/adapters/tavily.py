"""Tavily's Search API, which also answers without a key. It has one page of results."""

from msgspec import Struct

from hearth.engines.adapter import Kind, PageRequest, ReplyPage, non_empty
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Result
from hearth.engines.parsing import date_of, decoded, entries, json_or_none, maybe
from hearth.net.messages import Reply, Request

API = "https://api.tavily.com"
PAGE_SIZE = 20

_PLAN_LIMITS = (432, 433)


class TavilyResult(Struct):
    url: str
    title: str | None = None
    content: str | None = None
    published_date: object = None


class TavilyReply(Struct):
    results: list[object]


class TavilyLimit(Struct):
    code: str
    retry_after_seconds: int | None = None


class TavilyRefusal(Struct):
    """The reply with which it refuses a client that has no key."""

    error: TavilyLimit


def request(asked: PageRequest) -> Request:
    fields = non_empty(
        query=asked.query.text,
        topic="news" if asked.query.category == "news" else "general",
        search_depth="basic",
        time_range=asked.query.time_range,
    )
    with_key = {"Authorization": f"Bearer {asked.key}"}
    headers = with_key if asked.key else {"X-Tavily-Access-Mode": "keyless"}
    body = {**fields, "max_results": PAGE_SIZE}
    return Request(asked.address(API, "/search"), json=body, headers=headers)


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    if reply.status != 200 and (refusal := maybe(json_or_none(reply), TavilyRefusal)):
        raise EngineError(
            Failure.RATE_LIMITED,
            "Tavily's allowance without a key is used up; wait, or add a key.",
            retry_after=refusal.error.retry_after_seconds,
        )
    if reply.status in _PLAN_LIMITS:
        raise EngineError(Failure.OUT_OF_CREDIT)
    results = [_result(one) for one in entries(decoded(reply, TavilyReply).results, TavilyResult)]
    return ReplyPage(results, more=False)


def _result(entry: TavilyResult) -> Result:
    published = date_of(entry.published_date)
    return Result(entry.url, entry.title or "", entry.content or "", published=published)


KIND = Kind(
    name="tavily",
    label="Tavily",
    note="An official API that gives 20 results. It works without a key, at a limited rate.",
    categories=("web", "news"),
    key_url="https://app.tavily.com/",
    request=request,
    parse=parse,
    link=lambda _: "",  # it has no results page for people
    max_requests=1,
)
