"""Tells the text formats apart by how a file begins, since names are translated or changed."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from hearth.importers.formats import bookmarks, exports, records
from hearth.importers.formats.entries import Entry
from hearth.importers.formats.fields import TIME_NAMES, URL_NAMES
from hearth.importers.formats.text_file import TextFile


class TextFormat(NamedTuple):
    read: Callable[[TextFile], Iterator[Entry]]
    # An archive may also hold the user's own documents, so only a sure match is read from it.
    is_certain: bool


def _key(*names: str) -> str:
    """Matches a JSON key with one of these names, in any of the usual spellings."""
    return rf'"\s?(?:{"|".join("[ _-]?".join(name) for name in names)})\s?"\s*:'


_URL_KEY = _key(*URL_NAMES)
_BOOKMARK_HTML = (
    r"<!doctype\s+netscape-bookmark|<dt>\s*<a\s[^<>]*\badd_date=|<title>pocket export</title>"
)
_SAFARI_HISTORY = rf'(?s)\A(?=.*{exports.SAFARI_HISTORY.pattern}).*"(time_usec|data_type)"'
_WRAPPED_LIST = rf"(?s)\A(?:(?!{_URL_KEY}).){{1,2000}}?{records.WRAPPED_LIST.pattern}"

# The first character, a pattern to search for, and the format. Quotes within JSON strings are
# escaped, so no title or page text can pass for one of these keys.
_SIGNATURES = [
    ("<", exports.ACTIVITY_CARD.pattern, TextFormat(exports.read_activity_html, True)),
    ("<", _BOOKMARK_HTML, TextFormat(bookmarks.read_html, True)),
    ("{", rf"\A\{{ *{_key('url', 'kind')}.*\}}\s*$", TextFormat(records.read_json_lines, False)),
    ("{", exports.CHROME_HISTORY.pattern, TextFormat(exports.read_chrome_history, True)),
    ("{", _SAFARI_HISTORY, TextFormat(exports.read_safari_history, True)),
    ("[", _key("titleurl"), TextFormat(exports.read_activity_json, True)),
    ("{", r'"roots"\s*:\s*\{', TextFormat(bookmarks.read_chromium, True)),
    ("{", r'"text/x-moz-place-container"', TextFormat(bookmarks.read_firefox, True)),
    ("[", rf"(?s)\A\[\s*\{{.*{_URL_KEY}", TextFormat(records.read_json, False)),
    (
        "{",
        _WRAPPED_LIST,
        TextFormat(partial(records.read_json, opening=records.WRAPPED_LIST), False),
    ),
    (
        "{",
        rf'(?s)\A\{{[^\n]*\n\s*(?=").*{_key("kind", *URL_NAMES)}',
        TextFormat(records.read_json, False),
    ),
    ("{", rf'\A\{{ *{_URL_KEY}.*\n\s*"', TextFormat(records.read_json, False)),
    # Any line will do, since the first may be the broken one.
    (
        "",
        rf"^[ \t]*\{{[^\n]*?{_key('kind', 'text', 'visitedat', *URL_NAMES)}",
        TextFormat(records.read_json_lines, False),
    ),
]


def recognise(head: str) -> TextFormat | None:
    for first, pattern, text_format in _SIGNATURES:
        if head.startswith(first) and re.search(pattern, head, re.IGNORECASE | re.MULTILINE):
            return text_format
    if not head.startswith(("{", "[", "<")) and (header := records.find_header(head)):
        names = set(header.names)
        is_export = names.intersection(TIME_NAMES) and names.intersection(("title", "pagetitle"))
        return TextFormat(partial(records.read_table, header=header), bool(is_export))
    return None
