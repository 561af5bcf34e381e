"""The Netscape bookmark file, which every browser exports."""

from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from hearth.errors import HearthError
from hearth.importers.formats.documents import oldest_first
from hearth.importers.formats.entries import Entry, SkippedRecord, page
from hearth.text.dates import parse_date


@dataclass
class _Link:
    attributes: dict[str, str]
    words: list[str] = field(default_factory=list)


class _LinkCollector:
    """Listens to the parser. A tree of the format's unclosed tags would nest past its limit."""

    def __init__(self) -> None:
        self._links: list[_Link] = []
        self._in_link = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "a":
            self._links.append(_Link(attributes))
        if tag in ("a", "dt", "dd", "dl"):
            self._in_link = tag == "a"

    def end(self, tag: str) -> None:
        if tag == "a":
            self._in_link = False

    def data(self, text: str) -> None:
        if self._in_link:
            self._links[-1].words.append(text)

    def close(self) -> list[_Link]:
        return self._links


def read_bookmarks(text: str) -> list[Entry]:
    target: Any = _LinkCollector()  # lxml's types ask for methods that are in fact optional
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    links: Any = etree.fromstring(text.encode(), parser)
    return oldest_first(_bookmark(link, number) for number, link in enumerate(links, start=1))


def _bookmark(link: _Link, number: int) -> Entry:
    try:
        added = parse_date(link.attributes.get("add_date"))
    except HearthError as error:
        return SkippedRecord("bookmarks with an unclear date", f"bookmark {number}: {error}")
    title = " ".join("".join(link.words).split())
    return page(link.attributes.get("href"), title, added, bookmark=True)
