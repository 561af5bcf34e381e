"""A SearXNG instance of the user's own, through its JSON API."""

import re
from functools import partial
from typing import Any
from urllib.parse import urlencode

from hearth.engines.adapter import Ask, Kind, ReplyPage, present
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Result
from hearth.engines.parsing import at, json_of, list_at, text_at
from hearth.engines.shielding import shield
from hearth.net.messages import Reply, Request
from hearth.text.urls import without_secrets

# <3 sets a timeout, :fr a language, !name and ?name an engine; !! and !!name redirect.
_COMMANDS = re.compile(r'<\w+|[:!?]\w[^"]*|!![^"]*')
_SAFE_SEARCH = {"off": "0", "moderate": "1", "strict": "2"}


def request(ask: Ask) -> Request:
    # A POST keeps the query out of the instance's access log. Its limiter wants HTML accepted.
    return Request(
        _endpoint(ask),
        form=_fields(ask) | {"format": "json", "pageno": str(ask.page)},
        headers={"Accept": "application/json, text/html"},
    )


def parse(reply: Reply, ask: Ask) -> ReplyPage:
    if reply.status == 403:
        raise EngineError(
            Failure.MISCONFIGURED,
            "The SearXNG instance refuses JSON; add json to search.formats in its settings.yml.",
        )
    if reply.status == 401:
        raise EngineError(
            Failure.MISCONFIGURED, "The SearXNG instance wants a login; check its address."
        )
    answer = json_of(reply)
    results = [_result(entry) for entry in list_at(answer, "results")]
    # Past the last page, an engine of the instance that is always down is no news.
    if not results and ask.page == 1 and at(answer, "unresponsive_engines"):
        raise EngineError(
            Failure.UNAVAILABLE, "The engines behind SearXNG did not answer; try later."
        )
    return ReplyPage(results, more=True)


def link(ask: Ask) -> str:
    return f"{without_secrets(_endpoint(ask))}?{urlencode(_fields(ask))}"


def _endpoint(ask: Ask) -> str:
    return (ask.url or "").rstrip("/").removesuffix("/search") + "/search"


def _fields(ask: Ask) -> dict[str, str]:
    return present(
        q=ask.query.text,
        categories="images" if ask.query.category == "images" else "general",
        language=ask.query.language,
        time_range=ask.query.time_range,
        safesearch=_SAFE_SEARCH[ask.query.safe_search],
    )


def _result(entry: Any) -> Result:
    """The fields are text already: `<vector>` in a title is meant."""
    return Result(
        text_at(entry, "url"),
        text_at(entry, "title"),
        text_at(entry, "content"),
        thumbnail=text_at(entry, "thumbnail_src") or text_at(entry, "thumbnail"),
        image=text_at(entry, "img_src"),
    )


KIND = Kind(
    name="searxng",
    label="SearXNG",
    note="Your own instance, with JSON switched on. It passes the query on to its own engines.",
    categories=("web", "images"),
    request=request,
    parse=parse,
    link=link,
    shield=partial(shield, commands=_COMMANDS, mark='"'),
)
