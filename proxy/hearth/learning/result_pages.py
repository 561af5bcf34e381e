"""Recognising results pages and click redirects by address, for engines and for Hearth itself."""

import base64
import re
from urllib.parse import parse_qsl, unquote

from msgspec.structs import replace

from hearth.text.urls import host_of
from hearth.visit import Visit

_COUNTRY = r"(?:com|cat|(?:com?\.)?[a-z]{2})"
_GOOGLE = rf"(?:encrypted\.)?google\.{_COUNTRY}"
_DUCKDUCKGO = r"(?:(?:html|lite|start|safe|noai)\.)?duckduckgo\.com"
_BING = r"(?:[a-z]{2}\.|www[24]\.)?bing\.com"
_YAHOO = r"(?:[a-z]+\.)?search\.yahoo\.(?:com|co\.jp)"

# Host, path, and the fields that may hold the query.
_RESULT_PAGES = (
    (_GOOGLE, "/search|/webhp|", ("q", "as_q")),
    (rf"scholar\.google\.{_COUNTRY}", "/scholar", ("q",)),
    (_BING, "(?:/images|/videos|/news)?/search", ("q",)),
    (_DUCKDUCKGO, "/html|/lite|", ("q",)),
    (r"search\.brave\.com", "/search|/images|/videos|/news", ("q",)),
    (r"(?:[a-z]{2}\.)?startpage\.com", "/(?:sp|do|rvd)/(?:d|meta)?search(?:.pl)?", ("query", "q")),
    (rf"mojeek\.{_COUNTRY}", "/search", ("q",)),
    (_YAHOO, "(?:/yhs|/mobile)?/s(?:earch)?(?:;[^?#]*)?", ("p", "q")),
    (r"ecosia\.org", "/search|/images|/videos|/news", ("q",)),
    (r"kagi\.com", "(?:/html)?/search|/images|/videos|/news", ("q",)),
    (r"(?:lite\.)?qwant\.com", "", ("q",)),
    (rf"yandex\.{_COUNTRY}|ya\.ru", "/search(?:/touch)?|/yandsearch", ("text",)),
    (r"(?:m\.)?baidu\.com", "/s|/baidu", ("wd", "word")),
    (r"(?:m\.)?search\.naver\.com", r"/search\.naver", ("query",)),
    (r"search\.seznam\.cz", "", ("q",)),
    (r"marginalia-search\.com|search\.marginalia\.nu", "/search", ("query",)),
)


def _address(host: str, path: str) -> str:
    return rf"https?://(?:www\.)?(?:{host})(?:{path})/?(?=[?#])"


# One expression for all engines, with one group for each.
_RESULT_PAGE = re.compile(
    "|".join(f"({_address(host, path)})" for host, path, _ in _RESULT_PAGES), re.IGNORECASE
)
_PLAIN_CLICK = re.compile(f"{_address(_GOOGLE, '/url|/goto')}|{_address(_DUCKDUCKGO, '/l')}", re.I)
_BING_CLICK = re.compile(_address(_BING, "/ck/a"), re.IGNORECASE)
_YAHOO_CLICK = re.compile(rf"https?://{_YAHOO}/[^?#]*?/RU=([^/]+)", re.IGNORECASE)
_OWN_RESULT_PAGE = re.compile(r"http://(?:127\.0\.0\.1|localhost)(?::\d+)?/search\?([^#]*)")


def query_of(url: str) -> str | None:
    """The query of a known engine's results page; None for any other address."""
    match = _RESULT_PAGE.match(url)
    if not match or not match.lastindex:
        return None
    *_, names = _RESULT_PAGES[match.lastindex - 1]
    return " ".join(_field(url, *names).split()) or None


def own_search(url: str) -> dict[str, str]:
    """The fields of one of Hearth's own results pages; none for any other address."""
    match = _OWN_RESULT_PAGE.match(url)
    return dict(parse_qsl(match[1], keep_blank_values=True)) if match else {}


def unwrap(url: str) -> str:
    """Where an engine's click redirector leads; the address itself if that cannot be told."""
    if _PLAIN_CLICK.match(url):
        target = _field(url, "uddg", "url", "q")
    elif _BING_CLICK.match(url):
        target = _from_base64(_field(url, "u").removeprefix("a1"))
    elif match := _YAHOO_CLICK.match(url):
        target = unquote(match[1])
    else:
        return url
    return target if host_of(target) else url


def is_redirector(url: str) -> bool:
    """Whether an address only passes a click on. Google's /goto does not say to where."""
    return any(click.match(url) for click in (_PLAIN_CLICK, _BING_CLICK, _YAHOO_CLICK))


def _field(url: str, *names: str) -> str:
    # Google once kept the newest query in the fragment, which therefore comes last and wins.
    fields = dict(parse_qsl(re.split("[?#]", url, maxsplit=1)[1].replace("#", "&")))
    return next((fields[name] for name in names if name in fields), "")


def _from_base64(text: str) -> str:
    try:
        return base64.urlsafe_b64decode(text + "==").decode()
    except ValueError:
        return ""


def local_url(url: str, public_origin: str | None) -> str:
    """Hearth's pages at its public address, as the same pages on 127.0.0.1.

    Otherwise a browser's history would bring them in as a site that the user reads, with every
    search in their titles, private ones too.
    """
    if public_origin and url.startswith(f"{public_origin}/"):
        return f"http://127.0.0.1{url.removeprefix(public_origin)}"
    return url


def local_visit(visit: Visit, public_origin: str | None) -> Visit:
    referrer = visit.referrer and local_url(visit.referrer, public_origin)
    return replace(visit, url=local_url(visit.url, public_origin), referrer=referrer)
