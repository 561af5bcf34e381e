"""A SearXNG instance of the user's own, through its JSON API."""

import re
from functools import partial
from urllib.parse import urlencode

from msgspec import Struct, field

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
from hearth.engines.parsing import date_of, decoded, each, entries
from hearth.net.messages import Reply, Request
from hearth.text.urls import without_secrets

# <3 sets a timeout, :fr a language, !name and ?name an engine; !! and !!name redirect.
_COMMANDS = re.compile(r'<\w+|[:!?]\w[^"]*|!![^"]*')
_SAFE_SEARCH = {"off": "0", "moderate": "1", "strict": "2"}
_TIMED_ENGINE = re.compile(r"total_\d+_([^;]+);")


class SearxngResult(Struct):
    """The fields are plain text, so `<vector>` in a title is not markup."""

    url: str
    title: str | None = None
    content: str | None = None
    thumbnail: str | None = None
    thumbnail_src: str | None = None
    img_src: str | None = None
    published: object = field(default=None, name="publishedDate")
    pubdate: object = None  # searx words `publishedDate` for people, in the instance's language


class SearxngAnswer(Struct):
    answer: str
    url: str | None = None


class SearxngFact(Struct):
    label: str
    value: str


class SearxngLink(Struct):
    url: str
    title: str = ""


class SearxngInfobox(Struct):
    infobox: str  # its title
    content: str | None = None
    id: str | None = None  # the address of its source
    attributes: object = None
    urls: object = None


class SearxngReply(Struct):
    results: list[object]
    unresponsive_engines: object = None
    corrections: object = None
    answers: object = None
    infoboxes: object = None
    suggestions: object = None


def request(asked: PageRequest) -> Request:
    # A POST keeps the query out of the instance's access log. Its limiter refuses a request that
    # does not accept HTML or has no Accept-Language; "*" leaves the instance's default in force.
    return Request(
        _endpoint(asked),
        form=_fields(asked) | {"format": "json", "pageno": str(asked.page)},
        headers={"Accept": "application/json, text/html", "Accept-Language": "*"},
    )


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    if reply.status == 403:
        raise EngineError(
            Failure.MISCONFIGURED,
            "The SearXNG instance refuses JSON; add json to search.formats in its settings.yml.",
        )
    if reply.status == 401:
        raise EngineError(
            Failure.MISCONFIGURED, "The SearXNG instance wants a login; check its address."
        )
    answer = decoded(reply, SearxngReply)
    results = [_result(entry) for entry in entries(answer.results, SearxngResult)]
    # After the last page, an engine of the instance that is always down is not a failure.
    if not results and asked.page == 1 and _is_outage(reply, answer):
        raise EngineError(
            Failure.UNAVAILABLE, "The engines behind SearXNG did not answer; try later."
        )
    return ReplyPage(results, more=True, extras=_extras(answer))


def link(asked: PageRequest) -> str:
    return f"{without_secrets(_endpoint(asked))}?{urlencode(_fields(asked))}"


def _endpoint(asked: PageRequest) -> str:
    return (asked.url or "").rstrip("/").removesuffix("/search") + "/search"


def _fields(asked: PageRequest) -> dict[str, str]:
    return non_empty(
        q=asked.query.text,
        categories="general" if asked.query.category == "web" else asked.query.category,
        language=asked.query.language,
        time_range=asked.query.time_range,
        safesearch=_SAFE_SEARCH[asked.query.safe_search],
    )


def _is_outage(reply: Reply, answer: SearxngReply) -> bool:
    """Whether at least half of its engines failed. Only a header names those that did not."""
    down = {failed[0] for failed in each(answer.unresponsive_engines, list[str]) if failed}
    answered = set(_TIMED_ENGINE.findall(reply.headers.get("server-timing", ""))) - down
    return bool(down) and len(down) >= len(answered)


def _result(entry: SearxngResult) -> Result:
    return Result(
        entry.url,
        entry.title or "",
        entry.content or "",
        thumbnail=entry.thumbnail_src or entry.thumbnail,
        image=entry.img_src,
        published=date_of(entry.pubdate) or date_of(entry.published),
    )


def _extras(answer: SearxngReply) -> Extras:
    answers = [InstantAnswer(one.answer, one.url) for one in each(answer.answers, SearxngAnswer)]
    answers += map(InstantAnswer, each(answer.answers, str))  # as older versions give them
    return Extras(
        corrections=tuple(each(answer.corrections, str)),
        answers=tuple(answers),
        infoboxes=tuple(map(_infobox, each(answer.infoboxes, SearxngInfobox))),
        related=tuple(each(answer.suggestions, str)),
    )


def _infobox(box: SearxngInfobox) -> Infobox:
    return Infobox(
        box.infobox,
        box.content or "",
        box.id,
        facts=tuple((fact.label, fact.value) for fact in each(box.attributes, SearxngFact)),
        links=tuple((link.title, link.url) for link in each(box.urls, SearxngLink)),
    )


KIND = Kind(
    name="searxng",
    label="SearXNG",
    note="Your own instance, with JSON switched on. It passes the query on to its own engines.",
    categories=ALL_CATEGORIES,
    request=request,
    parse=parse,
    link=link,
    quote_commands=partial(quote_commands, commands=_COMMANDS, mark='"'),
)
