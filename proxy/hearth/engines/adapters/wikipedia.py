"""Wikipedia's own search, through the MediaWiki API."""

from urllib.parse import quote, urlencode

from msgspec import Struct, field

from hearth.engines.adapter import Kind, PageRequest, ReplyPage
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Extras, Result
from hearth.engines.parsing import decoded, entries, text_of_html
from hearth.net.messages import Reply, Request

PAGE_SIZE = 50

_ERRORS = {
    "ratelimited": Failure.RATE_LIMITED,
    "cirrussearch-query-too-long": Failure.UNSUPPORTED,
    "cirrussearch-query-too-long-with-exemptions": Failure.UNSUPPORTED,
}


class WikipediaArticle(Struct):
    title: str
    snippet: str = ""


class WikipediaSpelling(Struct):
    suggestion: str = ""


class WikipediaSearch(Struct):
    search: list[object]
    searchinfo: WikipediaSpelling = field(default_factory=WikipediaSpelling)


class WikipediaFault(Struct):
    code: str


class WikipediaReply(Struct):
    query: WikipediaSearch | None = None
    error: WikipediaFault | None = None  # comes with status 200
    more: object = field(default=None, name="continue")


def request(asked: PageRequest) -> Request:
    params = {
        "action": "query",
        "list": "search",
        "format": "json",
        "srsearch": asked.query.text,
        "srlimit": str(PAGE_SIZE),
        "sroffset": str(PAGE_SIZE * (asked.page - 1)),
        "srprop": "snippet",
    }
    # Wikimedia gives clients that name a contact a far higher rate limit.
    headers = {"User-Agent": f"Hearth ({asked.key})"} if asked.key else {}
    return Request(asked.address(_site(asked), "/w/api.php"), params, headers=headers)


def parse(reply: Reply, asked: PageRequest) -> ReplyPage:
    answer = decoded(reply, WikipediaReply)
    if answer.error:
        raise EngineError(_ERRORS.get(answer.error.code, Failure.UNAVAILABLE))
    if answer.query is None:
        raise EngineError(Failure.LAYOUT_CHANGED)
    articles = entries(answer.query.search, WikipediaArticle)
    return ReplyPage(
        [_result(article, _site(asked)) for article in articles],
        more=answer.more is not None,
        extras=Extras(corrections=(answer.query.searchinfo.suggestion,)),
    )


def link(asked: PageRequest) -> str:
    return f"{_site(asked)}/w/index.php?{urlencode({'search': asked.query.text, 'fulltext': 1})}"


def _site(asked: PageRequest) -> str:
    edition = {"": "en", "nb": "no"}.get(asked.language, asked.language)
    return f"https://{edition}.wikipedia.org"


def _result(article: WikipediaArticle, site: str) -> Result:
    # The characters that MediaWiki leaves as they are, so the link equals the one in the history.
    path = quote(article.title.replace(" ", "_"), safe=";@$!*(),/~:", errors="replace")
    return Result(path and f"{site}/wiki/{path}", article.title, text_of_html(article.snippet))


KIND = Kind(
    name="wikipedia",
    label="Wikipedia",
    note="The encyclopaedia only. For a higher rate limit, give a contact address as its key.",
    key_url="https://foundation.wikimedia.org/wiki/Policy:User-Agent_policy",
    request=request,
    parse=parse,
    link=link,
    max_requests=2,
)
