"""From what an engine said to what may be shown: http(s) links and one line of bounded text."""

from hearth.engines.model import Category, Result
from hearth.text.terms import tidy
from hearth.text.urls import host_of, site_of, without_tracking

MAX_TITLE = 300
MAX_CONTENT = 1000


def cleaned(result: Result, category: Category) -> Result | None:
    """None for a result that is of no use."""
    url = _link(result.url)
    if url is None:
        return None
    title = _line(result.title, MAX_TITLE) or site_of(url)
    content = _line(result.content, MAX_CONTENT)
    if category == "web":
        return Result(without_tracking(url), title, content)
    image = _link(result.image)
    thumbnail = _link(result.thumbnail) or image
    return Result(without_tracking(url), title, content, thumbnail, image) if thumbnail else None


def _link(url: str | None) -> str | None:
    url = (url or "").strip()
    url = f"https:{url}" if url.startswith("//") else url
    return url if host_of(url) else None


def _line(text: str, limit: int) -> str:
    line = tidy(text[: 4 * limit])
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
