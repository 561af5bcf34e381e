"""A file that arrives in pieces, kept where only this user can read it until it is imported."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from hearth.errors import HearthError, StorageError

MAX_UPLOAD_BYTES = 2_000_000_000


class Upload:
    def __init__(self, name: str, size: int) -> None:
        if size > MAX_UPLOAD_BYTES:
            raise HearthError(
                f"An upload may hold at most {MAX_UPLOAD_BYTES // 10**6:,} MB; "
                "`hearth import FILE` reads larger files."
            )
        self.id = secrets.token_hex(8)
        self.name = name
        self._size, self._received = size, 0
        self._folder = TemporaryDirectory(prefix="hearth-")
        self.path = Path(self._folder.name, "upload")
        self.path.touch(mode=0o600)

    def append(self, offset: int, piece: bytes) -> None:
        if offset != self._received:
            raise HearthError(f"The next piece starts at byte {self._received}, not {offset}.")
        if offset + len(piece) > self._size:
            raise HearthError(f"The upload is longer than the {self._size:,} bytes announced.")
        try:
            with self.path.open("r+b") as file:
                file.seek(offset)
                file.write(piece)
        except OSError as error:
            raise StorageError(f"The upload cannot be kept: {error.strerror}.") from None
        self._received = offset + len(piece)

    def require_whole(self) -> None:
        if self._received < self._size:
            raise HearthError(f"Only {self._received:,} of {self._size:,} bytes have arrived.")

    def named(self, message: str) -> str:
        """A message about the private copy, in terms of the file that the user chose."""
        for spelling in (str(self.path), self.path.name):
            if message.startswith(spelling):
                return self.name + message.removeprefix(spelling)
        return message

    def discard(self) -> None:
        self._folder.cleanup()
