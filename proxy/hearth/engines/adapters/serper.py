"""Google's results, through the reseller Serper."""

from urllib.parse import urlencode

from msgspec import Struct

from hearth.engines.adapter import ALL_CATEGORIES, Kind, PageRequest, ReplyPage, non_empty
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Extras, Infobox, InstantAnswer, Result
from hearth.engines.parsing import date_of, decoded, each, entries, maybe
from hearth.net.messages import Reply, Request

API = "https://google.serper.dev"

_GOOGLE_TABS = {"web": {}, "images": {"udm": "2"}, "news": {"tbm": "nws"}, "videos": {"udm": "7"}}


class SerperResult(Struct, rename="camel"):
    link: str
    title: str | None = None
    snippet: str | None = None
    date: object = None
    image_url: str | None = None
    thumbnail_url: str | None = None


class SerperSpelling(Struct, rename="camel"):
    did_you_mean: str = ""
    showing_results_for: str = ""


class SerperAnswer(Struct):
    answer: str | None = None
    snippet: str | None = None
    link: str | None = None


class SerperInfobox(Struct, rename="camel"):
    title: str
    description: str | None = None
    description_link: str | None = None
    website: str | None = None
    attributes: dict[str, str] | None = None


class SerperRelated(Struct):
    query: str


class SerperReply(Struct, rename="camel"):
    organic: list[object] | None = None
    images: list[object] | None = None
    news: list[object] | None = None
    videos: list[object] | None = None
    search_information: object = None
    answer_box: object = None
    knowledge_graph: object = None
    related_searches: object = None


def request(asked: PageRequest) -> Request:
    path = "/search" if asked.query.category == "web" else f"/{asked.query.category}"
    body = {**_fields(asked), "page": asked.page}
    return Request(asked.address(API, path), json=body, headers={"X-API-KEY": asked.key})


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    if reply.status == 400 and b"not enough credits" in reply.body.lower():
        raise EngineError(Failure.OUT_OF_CREDIT)
    if reply.status == 403 and reply.content_type == "application/json":  # HTML is a firewall's
        raise EngineError(Failure.BAD_KEY)
    answer, category = decoded(reply, SerperReply), asked.query.category
    found = answer.organic if category == "web" else getattr(answer, category)
    if found is None:
        raise EngineError(Failure.LAYOUT_CHANGED)
    results = [_result(entry) for entry in entries(found, SerperResult)]
    return ReplyPage(results, more=True, extras=_extras(answer))


def link(asked: PageRequest) -> str:
    fields = _fields(asked) | _GOOGLE_TABS[asked.query.category]
    return f"https://www.google.com/search?{urlencode(fields)}"


def _fields(asked: PageRequest) -> dict[str, str]:
    return non_empty(
        q=asked.query.text,
        hl=asked.language,
        gl=asked.region.lower(),
        tbs=asked.query.time_range and f"qdr:{asked.query.time_range[0]}",
        safe="active" if asked.query.safe_search == "strict" else None,
    )


def _result(entry: SerperResult) -> Result:
    return Result(
        entry.link,
        entry.title or "",
        entry.snippet or "",
        thumbnail=entry.thumbnail_url or entry.image_url,
        image=entry.image_url,
        published=date_of(entry.date),
    )


def _extras(answer: SerperReply) -> Extras:
    spelling = maybe(answer.search_information, SerperSpelling) or SerperSpelling()
    featured = maybe(answer.answer_box, SerperAnswer) or SerperAnswer()
    box = maybe(answer.knowledge_graph, SerperInfobox) or SerperInfobox("")
    infobox = Infobox(
        box.title,
        box.description or "",
        box.description_link,
        facts=tuple((box.attributes or {}).items()),
        links=(("Website", box.website or ""),),
    )
    return Extras(
        corrections=(spelling.did_you_mean, spelling.showing_results_for),
        answers=(InstantAnswer(featured.answer or featured.snippet or "", featured.link),),
        infoboxes=(infobox,),
        related=tuple(one.query for one in each(answer.related_searches, SerperRelated)),
    )


KIND = Kind(
    name="serper",
    label="Serper (Google)",
    note="Google's results; both firms see the query. 1 to 3 billed requests, and 1 for a hint.",
    categories=ALL_CATEGORIES,
    needs_key=True,
    key_url="https://serper.dev/",
    request=request,
    parse=parse,
    link=link,
    max_requests=3,
)
