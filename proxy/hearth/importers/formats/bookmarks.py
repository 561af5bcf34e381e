"""Bookmark files: the HTML that every browser exports, and Chromium's and Firefox's own JSON."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

import lz4.block
from lxml import etree

from hearth.errors import HearthError
from hearth.importers.formats.entries import (
    Entry,
    FileError,
    SkippedRecord,
    bookmark,
    oldest_first,
)
from hearth.importers.formats.text_file import TextFile
from hearth.text.dates import CHROMIUM_EPOCH, from_microseconds, parse_date

MAX_TREE_LENGTH = 40_000_000  # a tree of folders is parsed whole
MOZILLA_LZ4 = b"mozLz40\0"

_TOO_LARGE = (
    f"is larger than the limit for bookmarks in JSON ({MAX_TREE_LENGTH // 10**6} MB, or about "
    "80,000 of them); export them as HTML"
)
_LINK = re.compile(r"<a\s", re.IGNORECASE)
# The format leaves most tags open, so a bookmark ends where anything but its note begins.
_END_OF_BOOKMARK = re.compile(r"<(?:dt|/?dl|h\d|li|/ul)\b", re.IGNORECASE)
_NOTE = re.compile(r"<dd\b", re.IGNORECASE)

_Node = dict[str, Any]


def read_html(text: TextFile) -> Iterator[Entry]:
    """The Netscape bookmark file, and Pocket's older export."""
    sections = enumerate(text.sections(_LINK), start=1)
    return oldest_first(_html_bookmark(section, number) for number, section in sections)


def read_chromium(text: TextFile) -> Iterator[Entry]:
    return oldest_first(
        bookmark(
            node["url"], node.get("name"), from_microseconds(node.get("date_added"), CHROMIUM_EPOCH)
        )
        for node in _read_tree(text, lambda document: document["roots"].values())
        if "url" in node
    )


def read_firefox(text: TextFile) -> Iterator[Entry]:
    return oldest_first(
        bookmark(
            node["uri"],
            node.get("title"),
            from_microseconds(node.get("dateadded")),
            node.get("tags"),
        )
        for node in _read_tree(text, lambda document: [document])
        if "uri" in node
    )


def decompressed(file: IO[bytes]) -> IO[bytes]:
    """The JSON in a `.jsonlz4`: a signature, the unpacked size in four bytes, and one LZ4 block."""
    block = file.read(MAX_TREE_LENGTH).removeprefix(MOZILLA_LZ4)
    if int.from_bytes(block[:4], "little") > MAX_TREE_LENGTH:
        raise FileError(_TOO_LARGE)
    try:
        return io.BytesIO(lz4.block.decompress(block))
    except (lz4.block.LZ4BlockError, ValueError):
        raise FileError("is a damaged or incomplete Firefox backup") from None


def _html_bookmark(section: str, number: int) -> Entry:
    section = _END_OF_BOOKMARK.split(section, maxsplit=1)[0]
    markup, *notes = _NOTE.split(section, maxsplit=1)
    link = _parsed(markup).find(".//a")
    if link is None:  # the file ends inside the tag
        return SkippedRecord("damaged records", f"bookmark {number}")
    try:
        added = parse_date(link.get("add_date") or link.get("time_added"))
    except HearthError as error:
        return SkippedRecord("bookmarks with an unclear date", f"bookmark {number}: {error}")
    remarks = [_words(_parsed(f"<dd{note}")) for note in notes]
    return bookmark(link.get("href"), _words(link), added, *remarks, link.get("tags"))


def _parsed(markup: str) -> etree._Element:
    return etree.HTML(f"<body>{markup}")


def _words(element: etree._Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _read_tree(text: TextFile, roots: Callable[[Any], Iterable[object]]) -> list[_Node]:
    """The leaves of a tree of folders, with their keys in lower case."""
    if (content := text.whole(MAX_TREE_LENGTH)) is None:
        raise FileError(_TOO_LARGE)
    try:
        return list(_leaves(roots(json.loads(content, object_pairs_hook=_lower_keys))))
    except json.JSONDecodeError as error:
        raise FileError(f"is damaged: its JSON breaks at line {error.lineno}") from None
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError) as error:
        raise FileError("is JSON, but not laid out as history or bookmarks are") from error


def _leaves(nodes: Iterable[object]) -> Iterator[_Node]:
    for node in nodes:
        if isinstance(node, dict):
            yield from _leaves(node["children"] or ()) if "children" in node else [node]


def _lower_keys(pairs: list[tuple[str, object]]) -> _Node:
    return {key.lower(): value for key, value in pairs}
