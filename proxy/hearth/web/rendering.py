"""HTML from templates. Everything is escaped; links are http(s) by the time they get here."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from urllib.parse import quote, unquote

from aiohttp import web
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hearth.engines import Query, Source
from hearth.privacy.accounts import UNLISTED_REQUESTS, percent
from hearth.text.terms import tidy
from hearth.text.urls import is_public, site_of
from hearth.visit import MAX_QUERY_LENGTH
from hearth.web.arrivals import Arrival
from hearth.web.routing import ServerState


def _published(moment: datetime) -> str:
    """The age of fresh news, or else the engine's date. Midnight stands for an unknown time."""
    age = datetime.now(UTC) - moment
    if moment.time() == time.min or not timedelta(0) <= age < timedelta(days=1):
        return f"{moment:%d %b %Y}".lstrip("0")
    hours, minutes = divmod(age // timedelta(minutes=1), 60)
    count, unit = (hours, "hour") if hours else (max(minutes, 1), "minute")
    return f"{count} {unit}{'s' * (count > 1)} ago"


_PATH = re.compile(r"//[^/?#]*([^?#]{0,90})")
_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"demo": None, "role": None, "unlisted_requests": UNLISTED_REQUESTS}
_templates.filters |= {
    "day": lambda seconds: f"{datetime.fromtimestamp(seconds):%d %b %Y}".lstrip("0"),
    "published": _published,
    "clock": lambda seconds: f"{datetime.fromtimestamp(seconds):%H:%M}",
    "path": lambda url: unquote(_PATH.findall(url)[0]).rstrip("/").replace("/", " › "),
    "percent": percent,
    "site": site_of,
    "topic_name": lambda topic: topic.rpartition("/")[2],
}


def render(template: str, status: int = 200, /, **values: object) -> web.Response:
    text = _templates.get_template(template).render(values)
    return web.Response(text=text, status=status, content_type="text/html")


def precompile() -> None:
    """Compile the templates now, so that the first search does not wait for them."""
    for name in _templates.list_templates(filter_func=lambda name: "/" not in name):
        _templates.get_template(name)


def error_page(message: str, status: int) -> web.Response:
    return render("error.html", status, message=message)


def refusal_page(server: ServerState, arrival: Arrival, asked: Mapping[str, str]) -> web.Response:
    """The same for everyone, and it never submits itself: a reload would count as same-origin."""
    text = tidy(asked.get("q", "")[:MAX_QUERY_LENGTH])
    offer = direct_search(server.hearth.sources.listed(), text, arrival)
    return render("refusal.html", 403, text=text, private="private" in asked, **offer)


def direct_search(sources: Sequence[Source], text: str, arrival: Arrival) -> dict[str, str]:
    """The `engine` and `link` to offer in place of Hearth, on pages that anyone may see.

    An engine on the user's own network is out of reach elsewhere, and no stranger's business.
    """
    offers = [(source.label, source.direct_link(Query(text))) for source in sources]
    if arrival.is_remote:
        offers = [one for one in offers if is_public(one[1])]
    engine, link = (
        offers[0] if offers else ("DuckDuckGo", f"https://duckduckgo.com/?q={quote(text)}")
    )
    return {"engine": engine, "link": link}
