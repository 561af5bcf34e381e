"""The encrypted database: connections and transactions."""

import hashlib
import hmac
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, NoReturn
from weakref import WeakSet

import sqlcipher3

from hearth.errors import StorageError
from hearth.store.migrations import migrate

SALT_BYTES = 16

_PAGE_BYTES, _HMAC_BYTES = 4096, 64
_BUSY_SECONDS = 30
_COLLECTIONS = (list, set, tuple)
_LARGE_CACHE_KIB = 48_000
_CAUSES = {
    "SQLITE_FULL": "The disk that holds {} is full; free some space. Nothing saved was lost.",
    "SQLITE_IOERR": "{} could not be read or written; check the disk and its free space.",
    "SQLITE_READONLY": "{} is read-only; check the folder's permissions.",
    "SQLITE_CANTOPEN": "{} cannot be opened; check the folder's permissions.",
    "SQLITE_BUSY": "Another program is keeping {} locked; try again when it is done.",
}

# POSIX locks belong to the whole process, so this registry does too; see `first_bytes`.
_open: "WeakSet[Database]" = WeakSet()
_registering = threading.Lock()


class DamagedError(StorageError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged and was left as it is. `hearth restore FILE` reads a backup, "
            "and `hearth salvage` rescues what is still readable without one."
        )


class WrongKeyError(DamagedError):
    """The key does not open the first page. `key_fits` tells whether the key or the page is bad."""


class Key(NamedTuple):
    secret: bytes
    salt: bytes  # the first bytes of the file, and the only ones that are not encrypted


class Version(NamedTuple):
    revision: int
    epoch: int


class _Connection(sqlcipher3.Connection):  # type: ignore[misc]
    """A subclass that allows weak references, so that it closes when its thread ends."""


class Database:
    """Gives each thread its own connection, so that reading never waits for the learner.

    A list, set or tuple is passed to SQL as JSON, for `IN (SELECT value FROM json_each(?))`.
    """

    def __init__(self, path: Path, key: Key) -> None:
        self.path = path
        self._key = key
        self._opened_on_full_disk = False
        self._local = threading.local()
        self._connections: WeakSet[_Connection] = WeakSet()
        with _registering:
            _open.add(self)
        try:
            self._open_even_on_a_full_disk()
            migrate(self)
        except BaseException:
            self.close()
            raise

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        try:  # here and in `run`, this is quicker than `_explained`
            return list(self._execute(sql, parameters))
        except sqlcipher3.DatabaseError as error:
            self._raise_explained(error)

    def stream(self, sql: str, *parameters: object) -> Iterator[Any]:
        with self._explained():
            yield from self._execute(sql, parameters)

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def run(self, sql: str, *parameters: object) -> int:
        """Returns the number of rows changed."""
        try:
            return int(self._execute(sql, parameters).rowcount)
        except sqlcipher3.DatabaseError as error:
            self._raise_explained(error)

    @contextmanager
    def transaction(self, patience: float = _BUSY_SECONDS) -> Iterator[None]:
        """Holds the write lock from the start, so what is read inside is still true at the end."""
        with self._explained():
            connection = self._connection()
        if connection.in_transaction:
            yield
            return
        with self._busy_timeout(patience):
            self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            if connection.in_transaction:
                connection.rollback()

    @contextmanager
    def change(self) -> Iterator[int]:
        """A transaction that can alter rankings. Yields the new revision."""
        with self.transaction():
            yield self.value("UPDATE version SET revision = revision + 1 RETURNING revision")

    @contextmanager
    def large_cache(self) -> Iterator[None]:
        """For bulk writes, which otherwise encrypt and decrypt the same index pages many times."""
        usual = self.value("PRAGMA cache_size")
        self.run(f"PRAGMA cache_size = -{_LARGE_CACHE_KIB}")
        try:
            yield
        finally:
            self.run(f"PRAGMA cache_size = {usual}")

    def version(self) -> Version:
        return Version(*self.rows("SELECT revision, epoch FROM version")[0])

    def empty_log(self) -> bool:
        """Checkpoint and truncate the write-ahead log. Returns False if a long read prevents it."""
        with self._busy_timeout(2):  # writers queue behind this wait, so it is a short one
            return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def copy_to(self, path: Path, key: Key) -> "Database":
        """Copy a consistent snapshot under another key, without blocking writers."""
        with self._explained(path), closing(_connect(path, key)) as copy:
            self._connection().backup(copy)
        return Database(path, key)

    def overwrite_with(self, other: "Database", once_locked: Callable[[], None]) -> None:
        """Replace all content in one transaction, unless `once_locked` raises."""
        due = [once_locked]

        def after_step(status: int, _remaining: int, _total: int) -> None:
            if status == 0 and due:  # SQLITE_OK: pages were copied, so the write lock is held
                due.pop()()

        with self._explained():
            other._connection().backup(self._connection(), pages=16, progress=after_step)

    def close(self) -> None:
        with _registering:
            connections = list(self._connections)
            self._connections.clear()
        for connection in connections:
            connection.close()
        with _registering:
            _open.discard(self)

    def _execute(self, sql: str, parameters: tuple[object, ...]) -> sqlcipher3.Cursor:
        bound = [
            json.dumps(list(value)) if isinstance(value, _COLLECTIONS) else value
            for value in parameters
        ]
        return self._connection().execute(sql, bound)

    def _connection(self) -> sqlcipher3.Connection:
        if not hasattr(self._local, "connection"):
            connection = _connect(self.path, self._key, read_only=self._opened_on_full_disk)
            with _registering:
                self._connections.add(connection)
            connection.executescript("""
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = FULL;
                PRAGMA foreign_keys = ON;
                PRAGMA secure_delete = ON;
                PRAGMA temp_store = MEMORY;
            """)
            self._local.connection = connection
        return self._local.connection

    def _open_even_on_a_full_disk(self) -> None:
        """Fall back to read-only if there is no room for the write-ahead log's 32 KB index."""
        with self._explained():
            try:
                self._execute("PRAGMA user_version", ())
            except sqlcipher3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_IOERR"):
                    raise
                for connection in self._connections:
                    connection.close()
                self._local = threading.local()
                self._opened_on_full_disk = True

    def _drop_connection(self) -> None:
        """Drop the connection, which after one damaged page refuses to read intact ones too."""
        connection = getattr(self._local, "connection", None)
        if connection and not connection.in_transaction:
            del self._local.connection

    @contextmanager
    def _busy_timeout(self, seconds: float) -> Iterator[None]:
        """Limit how long the block waits for another connection's lock."""
        self.run(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
        try:
            yield
        finally:
            self.run(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    @contextmanager
    def _explained(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlcipher3.DatabaseError as error:
            self._raise_explained(error, path)

    def _raise_explained(self, error: Exception, path: Path | None = None) -> NoReturn:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if code == "SQLITE_NOTADB":
            raise WrongKeyError(self.path) from None
        if code == "SQLITE_CORRUPT":
            self._drop_connection()
            raise DamagedError(self.path) from None
        if code == "SQLITE_READONLY" and self._opened_on_full_disk:
            raise StorageError(
                f"{self.path} could not be written when Hearth started, so nothing can be "
                "saved; check the disk, free some space and start Hearth again."
            ) from None
        if code in _CAUSES:
            raise StorageError(_CAUSES[code].format(path or self.path)) from None
        raise error


def first_bytes(path: Path) -> bytes:
    """Read a file's salt.

    An open database is not opened again, since closing any descriptor of a file drops this
    process's POSIX locks on it.
    """
    with _registering:
        for db in _open:
            if db.path == path:
                return db._key.salt
        with path.open("rb") as file:
            return file.read(SALT_BYTES)


def key_fits(path: Path, key: Key) -> bool:
    """Whether any of the first pages was written with this key, by SQLCipher 4's page HMAC."""
    with _registering:
        for db in _open:  # see `first_bytes`
            if db.path == path:
                return db._key == key
        with path.open("rb") as file:
            pages = [file.read(_PAGE_BYTES) for _ in range(32)]
    signing_key = hashlib.pbkdf2_hmac(
        "sha512", key.secret, bytes(b ^ 0x3A for b in key.salt), 2, 32
    )
    return any(
        hmac.digest(signing_key, page[:-_HMAC_BYTES] + number.to_bytes(4, "little"), "sha512")
        == page[-_HMAC_BYTES:]
        for number, page in enumerate(pages[1:], start=2)
    )


def _connect(path: Path, key: Key, *, read_only: bool = False) -> _Connection:
    name = f"{path.absolute().as_uri()}?mode=ro&readonly_shm=1" if read_only else str(path)
    connection = _Connection(
        name, uri=read_only, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    if not connection.execute("PRAGMA cipher_version").fetchone():
        raise StorageError("This build of SQLite cannot encrypt; reinstall sqlcipher3.")
    connection.executescript(f"""
        PRAGMA cipher_log_level = NONE;
        PRAGMA key = "x'{key.secret.hex()}{key.salt.hex()}'";
    """)
    return connection
