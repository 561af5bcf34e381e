"""Lists of visits or bookmarks with named fields: JSON Lines, other JSON, and CSV."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from hearth.errors import HearthError
from hearth.importers.formats.entries import Entry, FileError, Record, SkippedRecord, oldest_first
from hearth.importers.formats.fields import (
    URL_NAMES,
    Fields,
    UnknownFields,
    fields_of,
    plain_name,
    time_of,
    visit_of,
)
from hearth.importers.formats.text_file import MAX_RECORD_LENGTH, TextFile
from hearth.text.dates import day_comes_first, has_two_readings

# An object that holds the list, such as the body of `POST /api/visits`.
WRAPPED_LIST = re.compile(r'"(?:visits|history|items)"\s*:\s*\[', re.IGNORECASE)

_INVALID = "records that are not valid visits"
_LINES_ABOVE_HEADER = 10
_MAX_ROW_LENGTH = 3_000_000  # Chromium allows an address of two million characters
_CHARACTERS_TO_LOOK_AHEAD = 5_000_000


class TableHeader(NamedTuple):
    line: int  # counted from 0, among the lines that are not blank
    delimiter: str
    names: list[str]


class _Row(NamedTuple):
    line: int
    fields: Fields | None  # None for a row that cannot be divided into its columns


def read_json_lines(text: TextFile) -> Iterator[Entry]:
    """Hearth's own format. A broken line costs only itself, and the order is kept."""
    unknown = UnknownFields()
    for number, line in enumerate(text.lines(), start=1):
        place = f"line {number}"
        if line is None:
            yield SkippedRecord(f"lines over {MAX_RECORD_LENGTH:,} characters", place)
        elif line := line.strip():
            try:
                record = json.loads(line.encode())
            except UnicodeError:
                yield SkippedRecord("lines that are not UTF-8", place)
            except (ValueError, RecursionError):
                yield SkippedRecord("lines that are not JSON", place)
            else:
                yield _json_entry(record, len(line), place, unknown)
    yield from unknown.notices


def read_json(text: TextFile, opening: re.Pattern[str] | None = None) -> Iterator[Entry]:
    """The same records in an array, or spread over several lines each."""
    unknown = UnknownFields()
    yield from oldest_first(
        _json_entry(record, length, f"item {number}", unknown)
        for number, (record, length) in enumerate(text.json_records(opening), start=1)
    )
    yield from unknown.notices


def find_header(head: str) -> TableHeader | None:
    """The first line that names a column of addresses. A title may stand above it."""
    lines = (line for line in head.split("\n") if line.strip())
    for number, line in zip(range(_LINES_ABOVE_HEADER), lines, strict=False):
        for delimiter in ",;\t":
            names = [plain_name(name) for name in line[:10_000].split(delimiter)]
            if not set(names).isdisjoint(URL_NAMES):
                return TableHeader(number, delimiter, names)
    return None


def read_table(text: TextFile, header: TableHeader) -> Iterator[Entry]:
    if any("password" in name for name in header.names):
        raise FileError("is a list of passwords, which Hearth does not read")
    rows, unknown = _rows(text, header), UnknownFields()
    day_first, looked_at = _order_of_dates(rows)

    def entry(row: _Row) -> Entry:
        if row.fields is None:
            return SkippedRecord("rows that do not fit the header", f"line {row.line}")
        unknown.check(row.fields)
        try:
            return visit_of(row.fields, day_first=day_first)
        except HearthError as error:
            return SkippedRecord(_INVALID, f"line {row.line}: {error}")

    yield from oldest_first(map(entry, chain(looked_at, rows)))
    yield from unknown.notices


def _json_entry(record: object, length: int, place: str, unknown: UnknownFields) -> Entry:
    if isinstance(record, dict) and "kind" in record:
        return Record(record, length)
    try:
        visit = visit_of(fields := fields_of(record))
    except HearthError as error:
        return SkippedRecord(_INVALID, f"{place}: {error}")
    unknown.check(fields)
    return visit


def _rows(text: TextFile, header: TableHeader) -> Iterator[_Row]:
    line_number = row_length = 0

    def lines_below_header() -> Iterator[str]:
        nonlocal line_number, row_length
        to_skip = header.line + 1
        for line_number, line in enumerate(text.lines(), start=1):
            if line is None or (row_length := row_length + len(line)) > _MAX_ROW_LENGTH:
                raise FileError(f"has too long a row at line {line_number}")
            try:
                line.encode()
            except UnicodeError:
                raise text.undecodable(line_number) from None
            if not to_skip:
                yield line
            elif line.strip():
                to_skip -= 1

    reader = csv.reader(
        lines_below_header(), delimiter=header.delimiter, skipinitialspace=True, strict=True
    )
    while True:
        row_length = 0
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            yield _Row(line_number, None)
            continue
        if any(cells[len(header.names) :]):
            yield _Row(line_number, None)
        elif any(cells):
            filled = dict(zip(header.names, cells, strict=False))
            yield _Row(line_number, {**dict.fromkeys(header.names), **filled})


def _order_of_dates(rows: Iterator[_Row]) -> tuple[bool | None, list[_Row]]:
    """Whether 01/02/2026 has the day first, as a date such as 13/02/2026 in the same table shows.

    Also returns the rows that were taken to find out.
    """
    taken, length = [], 0
    for row in rows:
        taken.append(row)
        date = str(time_of(row.fields or {}) or "")
        length += sum(len(str(cell)) + 10 for cell in (row.fields or {}).values()) + 10
        if (date and not has_two_readings(date)) or length > _CHARACTERS_TO_LOOK_AHEAD:
            return day_comes_first(date), taken
    return None, taken
