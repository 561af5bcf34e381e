"""Wikipedia's own search, through the MediaWiki API."""

from typing import Any
from urllib.parse import quote, urlencode

from hearth.engines.adapter import Ask, Kind, ReplyPage
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Result
from hearth.engines.parsing import at, json_of, list_at, text_at, text_of_html
from hearth.net.messages import Reply, Request

PAGE_SIZE = 50

_ERRORS = {
    "ratelimited": Failure.RATE_LIMITED,
    "cirrussearch-query-too-long": Failure.UNSUPPORTED,
    "cirrussearch-query-too-long-with-exemptions": Failure.UNSUPPORTED,
}


def request(ask: Ask) -> Request:
    params = {
        "action": "query",
        "list": "search",
        "format": "json",
        "srsearch": ask.query.text,
        "srlimit": str(PAGE_SIZE),
        "sroffset": str(PAGE_SIZE * (ask.page - 1)),
        "srprop": "snippet",
    }
    # Wikimedia gives clients that name a contact a far higher rate limit.
    headers = {"User-Agent": f"Hearth ({ask.key})"} if ask.key else {}
    return Request(ask.address(_site(ask), "/w/api.php"), params, headers=headers)


def parse(reply: Reply, ask: Ask) -> ReplyPage:
    answer = json_of(reply)
    if code := text_at(answer, "error", "code"):  # comes with status 200
        raise EngineError(_ERRORS.get(code, Failure.UNAVAILABLE))
    results = [_result(entry, _site(ask)) for entry in list_at(answer, "query", "search")]
    return ReplyPage(results, more=at(answer, "continue") is not None)


def link(ask: Ask) -> str:
    return f"{_site(ask)}/w/index.php?{urlencode({'search': ask.query.text, 'fulltext': 1})}"


def _site(ask: Ask) -> str:
    edition = {"": "en", "nb": "no"}.get(ask.language, ask.language)
    return f"https://{edition}.wikipedia.org"


def _result(entry: Any, site: str) -> Result:
    title = text_at(entry, "title")
    # The characters that MediaWiki leaves as they are, so the link equals the one in the history.
    path = quote(title.replace(" ", "_"), safe=";@$!*(),/~:", errors="replace")
    return Result(title and f"{site}/wiki/{path}", title, text_of_html(text_at(entry, "snippet")))


KIND = Kind(
    name="wikipedia",
    label="Wikipedia",
    note="The encyclopaedia only. For a higher rate limit, give a contact address as its key.",
    key_url="https://foundation.wikimedia.org/wiki/Policy:User-Agent_policy",
    request=request,
    parse=parse,
    link=link,
    max_requests=2,
    parses_html=True,
)
