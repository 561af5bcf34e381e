"""Hearth's own format: one visit to a line, as a JSON object."""

import json
import re
import sys
from collections.abc import Iterator
from typing import Annotated, Any, TextIO

import msgspec

from hearth.errors import HearthError
from hearth.importers.formats.entries import Entry, Record, SkippedRecord, search_behind, text_of
from hearth.text.dates import parse_date
from hearth.visit import Rank, Visit

MAX_LINE_LENGTH = 16_000_000

_TEXT_FIELDS = ("url", "title", "text", "referrer", "query")
_Seconds = Annotated[float, msgspec.Meta(ge=0, le=sys.float_info.max)]


def parse_visit(record: object) -> Visit:
    """A visit from decoded JSON. Keys may be in any case; unknown and empty ones are ignored."""
    if not isinstance(record, dict):
        raise HearthError('A visit must be a JSON object with a "url".')
    fields = {_plain(str(key)): value for key, value in record.items() if value not in (None, "")}
    url, title, text, referrer, query = (_text(fields, name) for name in _TEXT_FIELDS)
    if not url:
        raise HearthError('A visit needs a "url".')
    links = _typed(fields, "links", list[str], "a list of addresses") or ()
    return Visit(
        url=url,
        title=title,
        text=text,
        visited_at=parse_date(fields.get("visitedat")),
        referrer=referrer,
        query=query or search_behind(url, referrer),
        seconds=_typed(fields, "seconds", _Seconds, "a number, zero or more"),
        links=tuple(filter(None, map(text_of, links))),
        bookmark=bool(_typed(fields, "bookmark", bool, "true or false")),
        rank=_typed(fields, "rank", Rank, "a place among results"),
        engine_rank=_typed(fields, "engine_rank", Rank, "a place among results"),
    )


def read_lines(file: TextIO) -> Iterator[Entry]:
    for number, line in enumerate(_lines(file), start=1):
        place = f"line {number}"
        if line is None:
            yield SkippedRecord(f"lines over {MAX_LINE_LENGTH:,} characters", place)
        elif line := line.lstrip("\ufeff").strip():  # joined files have a mark at each seam
            yield _read_line(line, place)


def read_list(document: Any) -> Iterator[Entry]:
    """The same records, saved as one JSON array."""
    for number, record in enumerate(document, start=1):
        yield _entry(record, f"item {number}")


def read_request(document: Any) -> Iterator[Entry]:
    """The same records, saved as the body of `POST /api/visits`."""
    return read_list(document["visits"])


def _lines(file: TextIO) -> Iterator[str | None]:
    """Each line, or None for one too long to hold."""
    while line := file.readline(MAX_LINE_LENGTH + 1):
        fits = len(line) <= MAX_LINE_LENGTH or line.endswith("\n")
        yield line if fits else None
        while line and not line.endswith("\n"):
            line = file.readline(MAX_LINE_LENGTH)


def _read_line(line: str, place: str) -> Entry:
    try:
        record = json.loads(line.encode())
    except UnicodeError:
        return SkippedRecord("lines that are not UTF-8", place)
    except (ValueError, RecursionError):
        return SkippedRecord("lines that are not JSON", place)
    return _entry(record, place)


def _entry(record: object, place: str) -> Entry:
    if isinstance(record, dict) and "kind" in record:
        return Record(record)
    try:
        return parse_visit(record)
    except HearthError as error:
        return SkippedRecord("records that are not valid visits", f"{place}: {error}")


def _plain(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).lower()


def _text(fields: dict[str, object], name: str) -> str | None:
    value = fields.get(name)
    if isinstance(value, list | dict | bool) or (name == "url" and isinstance(value, int | float)):
        raise HearthError(f'The "{name}" of a visit must be text.')
    return None if value is None else text_of(str(value))  # a title such as 1984 may be a number


def _typed(fields: dict[str, object], name: str, kind: Any, wanted: str) -> Any:
    value = fields.get(_plain(name))
    try:
        return None if value is None else msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        raise HearthError(f'The "{name}" of a visit must be {wanted}.') from None
