"""Mwmbl, a small non-profit index. It has one page of results and no filters."""

from urllib.parse import urlencode

from msgspec import Struct

from hearth.engines.adapter import Kind, PageRequest, ReplyPage
from hearth.engines.model import Result
from hearth.engines.parsing import decoded, entries
from hearth.net.messages import Reply, Request

API = "https://api.mwmbl.org"


class MwmblFragment(Struct):
    value: str


class MwmblResult(Struct):
    url: str
    title: list[MwmblFragment] | None = None
    extract: list[MwmblFragment] | None = None


def request(asked: PageRequest) -> Request:
    return Request(asked.address(API, "/api/v1/search/"), {"s": asked.query.text})


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    results = [
        Result(entry.url, _joined(entry.title), _joined(entry.extract))
        for entry in entries(decoded(reply, list[object]), MwmblResult)
    ]
    return ReplyPage(results, more=False)


def link(asked: PageRequest) -> str:
    return f"https://mwmbl.org/?{urlencode({'q': asked.query.text})}"


def _joined(fragments: list[MwmblFragment] | None) -> str:
    return "".join(fragment.value for fragment in fragments or ())


KIND = Kind(
    name="mwmbl",
    label="Mwmbl",
    note="A small, non-profit index. It needs no key, and has no safe search or other filters.",
    request=request,
    parse=parse,
    link=link,
    max_requests=1,
)
