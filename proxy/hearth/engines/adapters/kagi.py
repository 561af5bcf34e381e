"""Kagi's Search API. Its own personalisation is never used, as that would send the profile."""

from datetime import UTC, datetime
from urllib.parse import urlencode

from msgspec import Struct, field

from hearth.engines.adapter import ALL_CATEGORIES, Kind, PageRequest, ReplyPage, non_empty
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Extras, Result
from hearth.engines.parsing import SPANS, date_of, decoded, each, entries, text_of_html
from hearth.net.messages import Reply, Request

SITE = "https://kagi.com"
LAST_PAGE = 10


class KagiPicture(Struct):
    url: str | None = None


class KagiProperties(Struct):
    thumbnail: KagiPicture = field(default_factory=KagiPicture)


class KagiResult(Struct):
    url: str
    title: str | None = None
    snippet: str | None = None
    time: object = None
    image: KagiPicture | None = None
    props: KagiProperties | None = None


class KagiRelated(Struct):
    title: str


class KagiLists(Struct):
    """A list is left out when it is empty."""

    web: list[object] = field(default_factory=list, name="search")
    images: list[object] = field(default_factory=list, name="image")
    news: list[object] = field(default_factory=list)
    videos: list[object] = field(default_factory=list, name="video")
    related_search: object = None


class KagiReply(Struct):
    data: KagiLists


def request(asked: PageRequest) -> Request:
    query = asked.query
    after = query.time_range and f"{datetime.now(UTC) - SPANS[query.time_range]:%Y-%m-%d}"
    body = {
        "query": query.text,
        "workflow": _workflow(asked),
        "page": asked.page,
        "safe_search": query.safe_search != "off",
        "filters": non_empty(region=asked.region.lower() or "no_region", after=after),
    }
    headers = {"Authorization": f"Bearer {asked.key}"}
    return Request(asked.address(SITE, "/api/v1/search"), json=body, headers=headers)


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    if reply.status == 403 and reply.content_type == "application/json":
        raise EngineError(
            Failure.BAD_KEY, "Kagi does not allow this key from your address; check its settings."
        )
    lists, category = decoded(reply, KagiReply).data, asked.query.category
    related = (text_of_html(one.title) for one in each(lists.related_search, KagiRelated))
    return ReplyPage(
        [_result(entry) for entry in entries(getattr(lists, category), KagiResult)],
        more=category != "images" and asked.page < LAST_PAGE,
        extras=Extras(related=tuple(related)),
    )


def link(asked: PageRequest) -> str:
    return f"{SITE}/{_workflow(asked)}?{urlencode({'q': asked.query.text})}"


def _workflow(asked: PageRequest) -> str:
    return "search" if asked.query.category == "web" else asked.query.category


def _result(entry: KagiResult) -> Result:
    image = entry.image.url if entry.image else None
    return Result(
        entry.url,
        text_of_html(entry.title),
        text_of_html(entry.snippet),
        thumbnail=(entry.props.thumbnail.url if entry.props else None) or image,
        image=image,
        published=date_of(entry.time),
    )


KIND = Kind(
    name="kagi",
    label="Kagi",
    note="An official, paid API. A search costs 1 or 2 requests, and 1 for a hint.",
    categories=ALL_CATEGORIES,
    needs_key=True,
    key_url="https://help.kagi.com/kagi/api/overview.html",
    request=request,
    parse=parse,
    link=link,
    max_requests=2,
)
