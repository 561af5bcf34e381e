"""The zip that Takeout or Safari hands out. It is read in place; nothing is unpacked to disk."""

import zipfile
import zlib
from pathlib import Path

from hearth.importers.formats.documents import MAX_DOCUMENT_BYTES, decode, oldest_first
from hearth.importers.formats.entries import Entry, FileError
from hearth.importers.formats.recognition import HEAD_BYTES, DocumentReader, export_reader

MAX_MEMBERS = 100_000
MAX_EXPANSION = 100  # times the size of the archive


def read_archive(path: Path) -> list[Entry]:
    try:
        with zipfile.ZipFile(path) as archive:
            exports = _exports(archive)
            _check_size(sum(member.file_size for member in exports), path.stat().st_size)
            return oldest_first(
                entry for member, read in exports.items() for entry in _read(archive, member, read)
            )
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise FileError("is a damaged or incomplete zip") from error


def _exports(archive: zipfile.ZipFile) -> dict[zipfile.ZipInfo, DocumentReader]:
    """Names are translated, so each member is known by its beginning."""
    if len(archive.infolist()) > MAX_MEMBERS:
        raise FileError(f"holds more than {MAX_MEMBERS:,} files; unpack the history from it")
    exports = {}
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise FileError("is protected by a password; unpack it first")
        # zipfile bounds what it unpacks at a time only for these two methods.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FileError("is compressed in an unusual way; unpack it first")
        with archive.open(member) as file:
            if reader := export_reader(file.read(HEAD_BYTES)):
                exports[member] = reader
    if not exports:
        raise FileError("holds no history or bookmarks (in Takeout, choose JSON for My Activity)")
    return exports


def _check_size(unpacked: int, packed: int) -> None:
    if unpacked > MAX_DOCUMENT_BYTES:
        raise FileError(f"unpacks to more than the limit of {MAX_DOCUMENT_BYTES // 10**6} MB")
    if unpacked > MAX_EXPANSION * packed:
        raise FileError(f"unpacks to over {MAX_EXPANSION} times its size; unpack it first")


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, read: DocumentReader) -> list[Entry]:
    try:
        with archive.open(member) as file:
            return read(decode(file.read(member.file_size)))  # no more than was declared
    except FileError as error:
        raise FileError(f"holds {member.filename!r}, which {error}") from error
