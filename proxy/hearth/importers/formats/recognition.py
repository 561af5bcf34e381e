"""Tells the text formats apart by how a file begins."""

import re
from collections.abc import Callable

from hearth.importers.formats import bookmark_html, chromium, firefox, json_lines, safari, takeout
from hearth.importers.formats.documents import from_json
from hearth.importers.formats.entries import Entry

HEAD_BYTES = 65_536

DocumentReader = Callable[[str], list[Entry]]

_SAFARI_HISTORY = rb'(?s)\A(?=.*"history"\s*:\s*\[).*"(time_usec|data_type)"'

# The first character, a mark that follows, and the reader. Quotes within JSON strings are
# escaped, so no title or page text can pass for one of these keys.
_Signature = tuple[bytes, bytes, DocumentReader]
_EXPORTS: list[_Signature] = [
    (b"<", rb"<!doctype\s+netscape-bookmark|<dt>\s*<a\s", bookmark_html.read_bookmarks),
    (b"{", rb'"browser history"\s*:\s*\[', from_json(takeout.read_history)),
    (b"{", _SAFARI_HISTORY, from_json(safari.read_export)),
    (b"[", rb'"titleurl"\s*:', from_json(takeout.read_activity)),
]
_OTHERS: list[_Signature] = [
    (b"{", rb'"roots"\s*:\s*\{', from_json(chromium.read_bookmarks)),
    (b"{", rb'"text/x-moz-place-container"', from_json(firefox.read_backup)),
    (b"[", rb'(?s)\A\[\s*\{.*"url"\s*:', from_json(json_lines.read_list)),
    (b"{", rb'\A\{\s*"visits"\s*:\s*\[', from_json(json_lines.read_request)),
]
_OWN_START = re.compile(rb'\{ *"(url|kind)"', re.IGNORECASE)
# A line that opens an object and names one of Hearth's keys.
_OWN_LINE = re.compile(
    rb'^[ \t]*\{[^\n]*?"\s?(url|kind|text|visited_at)\s?"\s*:', re.IGNORECASE | re.MULTILINE
)


def export_reader(head: bytes) -> DocumentReader | None:
    """For the formats that Takeout and Safari pack into their archives."""
    return _reader(head, _EXPORTS)


def document_reader(head: bytes) -> DocumentReader | None:
    if _OWN_START.match(_trimmed(head)):  # whatever other keys its records have
        return None
    return _reader(head, _EXPORTS + _OTHERS)


def is_json_lines(head: bytes) -> bool:
    """Any line will do, since the first may be the broken one."""
    return bool(_OWN_LINE.search(_trimmed(head).replace(b"\r", b"\n")))


def _reader(head: bytes, signatures: list[_Signature]) -> DocumentReader | None:
    head = _trimmed(head).lower()
    for first, mark, reader in signatures:
        if head.startswith(first) and re.search(mark, head):
            return reader
    return None


def _trimmed(head: bytes) -> bytes:
    return head.removeprefix(b"\xef\xbb\xbf").lstrip()
