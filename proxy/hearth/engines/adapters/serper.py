"""Google's results, through the reseller Serper."""

from typing import Any
from urllib.parse import urlencode

from hearth.engines.adapter import Ask, Kind, ReplyPage, present
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Result
from hearth.engines.parsing import json_of, list_at, text_at
from hearth.net.messages import Reply, Request

API = "https://google.serper.dev"


def request(ask: Ask) -> Request:
    path = "/images" if ask.query.category == "images" else "/search"
    body = {**_fields(ask), "page": ask.page}
    return Request(ask.address(API, path), json=body, headers={"X-API-KEY": ask.key})


def parse(reply: Reply, ask: Ask) -> ReplyPage:
    if reply.status == 400 and b"not enough credits" in reply.body.lower():
        raise EngineError(Failure.OUT_OF_CREDIT)
    if reply.status == 403 and reply.content_type == "application/json":  # HTML is a firewall's
        raise EngineError(Failure.BAD_KEY)
    entries = list_at(json_of(reply), "images" if ask.query.category == "images" else "organic")
    return ReplyPage([_result(entry) for entry in entries], more=True)


def link(ask: Ask) -> str:
    tab = {"udm": "2"} if ask.query.category == "images" else {}
    return f"https://www.google.com/search?{urlencode(_fields(ask) | tab)}"


def _fields(ask: Ask) -> dict[str, str]:
    return present(
        q=ask.query.text,
        hl=ask.language,
        gl=ask.region.lower(),
        tbs=ask.query.time_range and f"qdr:{ask.query.time_range[0]}",
        safe="active" if ask.query.safe_search == "strict" else None,
    )


def _result(entry: Any) -> Result:
    return Result(
        text_at(entry, "link"),
        text_at(entry, "title"),
        text_at(entry, "snippet"),
        thumbnail=text_at(entry, "thumbnailUrl"),
        image=text_at(entry, "imageUrl"),
    )


KIND = Kind(
    name="serper",
    label="Serper (Google)",
    note="Google's results; both firms see the query. Up to 3 billed requests, and 1 for a hint.",
    categories=("web", "images"),
    needs_key=True,
    key_url="https://serper.dev/",
    request=request,
    parse=parse,
    link=link,
    max_requests=3,
)
