"""Reads a text file a part at a time, so that its size does not decide the memory needed."""

import io
import json
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import IO

from bs4.dammit import EncodingDetector

from hearth.importers.formats.entries import FileError

HEAD_BYTES = 500_000  # Takeout's HTML has over 100 KB of styles before its first record
MAX_RECORD_LENGTH = 16_000_000
MAX_RECORD_PARTS = 1_000_000
MAX_EMPTY_RECORDS = 10_000

_CHUNK = 65_536
_SHORTEST_VISIT = len('{"url":"http://a.b"}')
# Browsers read these labels as the wider character set, and files are written accordingly.
_WIDER_CHARSETS = {
    "iso-8859-1": "cp1252",
    "latin1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
}
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")


def has_too_many_parts(text: str) -> bool:
    """Once parsed, a tiny value such as `{}` or `<b>` takes up to a hundred times its length."""
    return len(text) > MAX_RECORD_PARTS and sum(map(text.count, "{[,<")) > MAX_RECORD_PARTS


def _is_too_large(record: str) -> bool:
    return len(record) > MAX_RECORD_LENGTH or has_too_many_parts(record)


class TextFile:
    """After a look at `head`, the text can be read once, in one of the ways below."""

    def __init__(self, file: IO[bytes]) -> None:
        buffered = io.BufferedReader(file, HEAD_BYTES)  # type: ignore[type-var]
        start = buffered.peek()
        self._charset = _charset(start)
        try:
            self._text = io.TextIOWrapper(buffered, self._charset, errors="surrogateescape")
            head = start.decode(self._charset, errors="replace")
        except (LookupError, ValueError):
            raise FileError(f"is in an unknown character set, {self._charset[:40]!r}") from None
        self.head = head.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").lstrip()

    def lines(self) -> Iterator[str | None]:
        """Each line, or None for one too large to hold. Undecodable bytes are left escaped."""
        while line := self._text.readline(MAX_RECORD_LENGTH + 1):
            # Files that were joined have a byte-order mark at each seam.
            yield None if _is_too_large(line.removesuffix("\n")) else line.lstrip("\ufeff")
            while line and not line.endswith("\n"):
                line = self._text.readline(MAX_RECORD_LENGTH)

    def whole(self, max_length: int) -> str | None:
        """All of the text, or None if it is too large to parse at once."""
        chunks = self._chunks()
        text = "".join(islice(chunks, max_length // _CHUNK))
        return None if next(chunks, None) or has_too_many_parts(text) else text

    def sections(self, start: re.Pattern[str]) -> Iterator[str]:
        """Cuts the text before each match, and drops what precedes the first."""
        chunks, rest = self._chunks(), ""
        while more := _more_for(chunks, rest):
            rest += more
            cuts = [match.start() for match in start.finditer(rest)]
            yield from (rest[begin:end] for begin, end in pairwise(cuts))
            rest = rest[cuts[-1] :] if cuts else rest
            if _is_too_large(rest):
                raise FileError(f"holds a record of over {MAX_RECORD_LENGTH:,} characters")
        if start.match(rest):
            yield rest

    def json_records(self, opening: re.Pattern[str] | None = None) -> Iterator[tuple[object, int]]:
        """Each record with its length, however it is indented.

        They are the items of the array that `opening` matches the start of. Without it, they are
        those of an array that is the whole file, or objects that follow one another.
        """
        chunks, decoder = self._chunks(), json.JSONDecoder()
        text, lines_before = "".join(islice(chunks, HEAD_BYTES // _CHUNK + 1)), 0
        empty_records = 0
        found = opening and opening.search(text)
        at, between = (found.end(), _BETWEEN_ITEMS) if found else (0, _BETWEEN_VALUES)
        while True:
            at = between.match(text, at).end()  # type: ignore[union-attr]
            if text.startswith("]", at):
                return
            try:
                record, end = decoder.raw_decode(text, at)
            except json.JSONDecodeError as error:  # perhaps only because the text read ends here
                line = lines_before + error.lineno
                lines_before += text.count("\n", 0, at)
                more = _more_for(chunks, text := text[at:])
                if not (more or text or found):
                    return
                if not more:
                    raise FileError(f"is damaged: its JSON breaks at line {line}") from None
                text, at = text + more, 0
                if _is_too_large(text):
                    cause = "is damaged, or holds too large a record,"
                    raise FileError(f"{cause} at line {lines_before + 1}") from None
            except (ValueError, RecursionError):
                raise FileError("is JSON, but not laid out as history or bookmarks are") from None
            else:
                empty_records += end - at < _SHORTEST_VISIT
                if empty_records > MAX_EMPTY_RECORDS:
                    raise FileError(f"holds more than {MAX_EMPTY_RECORDS:,} empty records")
                yield record, end - at
                at = end

    def undecodable(self, line: int) -> FileError:
        return FileError(f"is not {self._charset.upper()} at line {line}; save it as UTF-8")

    def _chunks(self) -> Iterator[str]:
        line = 1
        while chunk := self._text.read(_CHUNK):
            try:
                chunk.encode()
            except UnicodeEncodeError as error:
                raise self.undecodable(line + chunk.count("\n", 0, error.start)) from None
            yield chunk.lstrip("\ufeff") if line == 1 else chunk
            line += chunk.count("\n")


def _more_for(chunks: Iterator[str], unfinished: str) -> str:
    """The next chunks. Growing by a quarter keeps a long record from being parsed too often."""
    return "".join(islice(chunks, 1 + len(unfinished) // (4 * _CHUNK)))


def _charset(start: bytes) -> str:
    """What the byte-order mark or an HTML file declares, and otherwise UTF-8."""
    _, marked = EncodingDetector.strip_byte_order_mark(start)
    if marked or not start.lstrip().startswith(b"<"):
        return marked or "utf-8"
    # An editor that saves a file again as UTF-8 leaves the old declaration in it.
    if not start.isascii() and "\ufffd" not in start.decode(errors="replace")[:-1]:
        return "utf-8"
    declared = EncodingDetector.find_declared_encoding(start, is_html=True) or "utf-8"
    return "utf-8" if declared.startswith("utf") else _WIDER_CHARSETS.get(declared, declared)
