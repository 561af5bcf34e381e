"""HTML from templates. Everything is escaped; links are http(s) by the time they get here."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote, urlsplit

from aiohttp import web
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hearth.engines import Query
from hearth.text.terms import tidy
from hearth.visit import MAX_QUERY_LENGTH
from hearth.web.routing import ServerState

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"demo": None, "role": None}
_templates.filters |= {
    "day": lambda seconds: f"{datetime.fromtimestamp(seconds):%d %b %Y}".lstrip("0"),
    "clock": lambda seconds: f"{datetime.fromtimestamp(seconds):%H:%M}",
    "path": lambda url: unquote(urlsplit(url).path[:90]).rstrip("/").replace("/", " › "),
    "topic_name": lambda topic: topic.rpartition("/")[2],
}


def render(template: str, status: int = 200, /, **values: object) -> web.Response:
    text = _templates.get_template(template).render(values)
    return web.Response(text=text, status=status, content_type="text/html")


def precompile() -> None:
    """Spare the first search the wait."""
    for name in _templates.list_templates(filter_func=lambda name: "/" not in name):
        _templates.get_template(name)


def error_page(message: str, status: int) -> web.Response:
    return render("error.html", status, message=message)


def refusal_page(site: ServerState, asked: Mapping[str, str]) -> web.Response:
    """The same for everyone, and it never submits itself: a reload would count as same-origin."""
    text = tidy(asked.get("q", "")[:MAX_QUERY_LENGTH])
    source = site.hearth.sources.all()[0]
    link, private = source.direct_link(Query(text)), "private" in asked
    return render("refusal.html", 403, text=text, private=private, engine=source.label, link=link)
