"""The zip or .tgz that Takeout, Safari or Pocket hands out. Nothing is unpacked to disk."""

import gzip
import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from hearth.importers.formats.entries import Entry, FileError, Notice, oldest_first
from hearth.importers.formats.recognition import recognise
from hearth.importers.formats.text_file import HEAD_BYTES, TextFile

MAX_MEMBERS = 100_000
MAX_EXPANSION = 100  # times the size of the archive
MAX_UNPACKED_BYTES = 4_000_000_000  # of history and bookmarks

_MAX_ZIP_DIRECTORY_BYTES = 20_000_000
_BINARY_HISTORY = re.compile(
    r"(?s)SQLite format 3\0.*(moz_historyvisits|history_visits|TABLE (IF NOT EXISTS )?visits)"
    r"|mozLz40\0"
)
_MEDIA_FILE = re.compile(r"(?i)\.(jpe?g|png|gif|webp|heic|mp[34]|mov|pdf)\Z")
_LIST_OF_VISITS = re.compile(r'(?is)\[|\{[^\n]*\}[ \t]*(\n|\Z)|\{\s*"(visits|history)"')


class _Member(NamedTuple):
    name: str
    size: int
    content: IO[bytes]


class _LimitedReads(io.BufferedReader):
    """zipfile and tarfile read a header whole, however long it claims to be."""

    limit = HEAD_BYTES

    def read(self, size: int | None = -1) -> bytes:
        if size and size > self.limit:
            raise _too_many_members()
        return super().read(size)


def read_zip(file: IO[bytes], size: int) -> Iterator[Entry]:
    with _explained("zip"):
        yield from oldest_first(_read_members(_zip_members(file), size))


def read_tgz(file: IO[bytes], size: int) -> Iterator[Entry]:
    with _explained(".tgz archive"):
        yield from oldest_first(_read_members(_tar_members(file, size), size))


@contextmanager
def _explained(kind: str) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        tarfile.TarError,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        ValueError,
        NotImplementedError,
        RecursionError,
    ) as error:
        raise FileError(f"is a damaged or incomplete {kind}") from error


def _zip_members(file: IO[bytes]) -> Iterator[_Member]:
    limited = _LimitedReads(file)  # type: ignore[arg-type]
    limited.limit = _MAX_ZIP_DIRECTORY_BYTES
    with zipfile.ZipFile(limited) as archive:
        if len(archive.infolist()) > MAX_MEMBERS:
            raise _too_many_members()
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise FileError("is protected by a password; unpack it first")
            # zipfile bounds what it unpacks at a time only for these two methods.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise FileError("is compressed in an unusual way; unpack it first")
            with archive.open(member) as content:
                yield _Member(member.filename, member.file_size, content)


def _tar_members(file: IO[bytes], packed: int) -> Iterator[_Member]:
    unzipped = _LimitedReads(gzip.GzipFile(fileobj=file, mode="rb"))
    if unzipped.peek()[257:262] != b"ustar":
        raise FileError("is compressed, but is no .tgz archive; unpack it first")
    with tarfile.open(fileobj=unzipped, mode="r:") as archive:
        for number, member in enumerate(archive, start=1):
            if number > MAX_MEMBERS:
                raise _too_many_members()
            # Even a member that is passed over has to be unpacked.
            _check_expansion(member.offset + member.size, packed)
            if member.isfile() and (content := archive.extractfile(member)):
                yield _Member(member.name, member.size, content)


def _read_members(members: Iterator[_Member], packed: int) -> Iterator[Entry]:
    unpacked, left_out = 0, []
    for member in members:
        if _MEDIA_FILE.search(member.name):  # a Takeout may hold tens of thousands
            continue
        try:
            text = TextFile(member.content)
        except FileError:  # some web page in an unknown character set
            continue
        text_format = None if "\0" in text.head[:100] else recognise(text.head)
        if text_format and text_format.is_certain:
            unpacked += member.size
            _check_unpacked(unpacked, packed)
            yield from _named(member.name, text_format.read(text))
        elif _may_hold_history(member.name, text.head, is_recognised=bool(text_format)):
            left_out.append(member.name)
    if left_out and not unpacked:
        raise FileError(f"holds no export that Hearth knows; unpack {left_out[0]!r} and import it")
    if not unpacked:
        raise FileError("holds no history or bookmarks")
    for name in left_out:
        yield Notice(f"holds {name!r}, which was left out; if it is history, unpack and import it")


def _named(name: str, entries: Iterator[Entry]) -> Iterator[Entry]:
    try:
        for entry in entries:
            if isinstance(entry, Notice):
                entry = Notice(f"holds {name!r}, which {entry.text}")
            yield entry
    except FileError as error:
        raise FileError(f"holds {name!r}, which {error}") from error


def _may_hold_history(name: str, head: str, *, is_recognised: bool) -> bool:
    if name.lower().endswith((".zip", ".tgz", ".tar.gz")) or _BINARY_HISTORY.match(head):
        return True
    if head.startswith("{") and not _LIST_OF_VISITS.match(head):
        return False  # one object with an address, such as Takeout has for every photo
    return is_recognised and "password" not in head.partition("\n")[0].lower()


def _check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise FileError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB")
    _check_expansion(unpacked, packed)


def _check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > MAX_EXPANSION * packed:
        raise FileError(f"unpacks to over {MAX_EXPANSION} times its size; unpack it first")


def _too_many_members() -> FileError:
    return FileError(f"holds more than {MAX_MEMBERS:,} files; unpack the history from it")
