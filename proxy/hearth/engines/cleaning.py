"""Sanitises an engine's results: only http(s) links, and single lines of limited length."""

from collections.abc import Iterable

from hearth.engines.model import Category, Extras, Infobox, InstantAnswer, Result
from hearth.text.terms import tidy
from hearth.text.urls import host_of, site_of, without_tracking

MAX_TITLE = 300
MAX_CONTENT = 1000
MAX_ITEMS = 10  # related searches, or an infobox's facts or links
MAX_BOXES = 3  # corrections, answers or infoboxes


def cleaned(result: Result, category: Category) -> Result | None:
    """None for a result that is of no use."""
    url = _page_link(result.url)
    image = _link(result.image) if category == "images" else None
    thumbnail = _link(result.thumbnail) or image if category in ("images", "videos") else None
    if url is None or (category == "images" and not thumbnail):
        return None
    title = _line(result.title, MAX_TITLE) or site_of(url)
    content = _line(result.content, MAX_CONTENT)
    return Result(url, title, content, thumbnail, image, result.published)


def cleaned_extras(extras: Extras) -> Extras:
    answers = (
        InstantAnswer(_line(answer.text, MAX_CONTENT), _page_link(answer.url))
        for answer in extras.answers[:MAX_BOXES]
    )
    infoboxes = map(_infobox, extras.infoboxes[:MAX_BOXES])
    return Extras(
        corrections=_queries(extras.corrections[:MAX_BOXES]),
        answers=tuple(answer for answer in answers if answer.text),
        infoboxes=tuple(box for box in infoboxes if box.title and (box.content or box.facts)),
        related=_queries(extras.related[:MAX_ITEMS]),
    )


def _infobox(box: Infobox) -> Infobox:
    facts = [
        (_line(label, MAX_TITLE), _line(value, MAX_TITLE)) for label, value in box.facts[:MAX_ITEMS]
    ]
    links = [(_line(title, MAX_TITLE), _page_link(url)) for title, url in box.links[:MAX_ITEMS]]
    return Infobox(
        title=_line(box.title, MAX_TITLE),
        content=_line(box.content, MAX_CONTENT),
        url=_page_link(box.url),
        facts=tuple(fact for fact in facts if all(fact)),
        links=tuple((title or site_of(url), url) for title, url in links if url),
    )


def _queries(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(line for text in texts if (line := _line(text, MAX_TITLE))))


def _page_link(url: str | None) -> str | None:
    link = _link(url)
    return link and without_tracking(link)


def _link(url: str | None) -> str | None:
    url = (url or "").strip()
    url = f"https:{url}" if url.startswith("//") else url
    return url if host_of(url) else None


def _line(text: str, limit: int) -> str:
    line = tidy(text[: 4 * limit])
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
