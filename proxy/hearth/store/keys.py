"""Creating, finding and changing the database's key.

A SQLCipher file starts with 16 unencrypted bytes of salt. The first byte records where the key
comes from, and the whole salt identifies the key. So the file itself says how to open it, and a
locked keyring is never mistaken for a reason to make a new key.
"""

import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from enum import Enum
from pathlib import Path
from unicodedata import normalize

from filelock import FileLock

from hearth.drafts import discard_drafts, drafted, write_whole
from hearth.errors import HearthError, LockedError, StorageError
from hearth.folders import Folders
from hearth.store import maintenance
from hearth.store.database import (
    SALT_BYTES,
    DamagedError,
    Database,
    Key,
    WrongKeyError,
    first_bytes,
    key_fits,
)

MIN_PASSPHRASE_LENGTH = 8

_KEY_BYTES = 32
_KEYRING_SERVICE = "hearth-search"


class KeySource(Enum):
    PASSPHRASE = 1
    KEYRING = 2
    FILE = 3


def open_database(folders: Folders, passphrase: str | None) -> Database:
    """Open the profile, or create it if there is none. An existing file is never replaced."""
    with sole_opener(folders):
        if not folders.database.exists():
            # A log without its database would damage a new one.
            maintenance.set_aside(folders.database)
            with drafted(folders.database) as draft:
                Database(draft, _new_key(folders, passphrase)).close()
        return open_file(folders, folders.database, passphrase)


def open_file(folders: Folders, path: Path, passphrase: str | None) -> Database:
    key = _find_key(folders, salt_of(path), passphrase)
    try:
        return Database(path, key)
    except WrongKeyError:
        if key_fits(path, key):
            raise DamagedError(path) from None
        raise LockedError(
            {
                KeySource.PASSPHRASE: f"That passphrase does not open {path}.",
                KeySource.KEYRING: f"The key in the system keyring does not open {path}.",
                KeySource.FILE: _bad_key_file(folders, key.salt),
            }[KeySource(key.salt[0])]
        ) from None


@contextmanager
def sole_opener(folders: Folders) -> Iterator[None]:
    """While this is held, no other process can open the profile."""
    try:
        folders.create()
        with FileLock(folders.data / "open.lock"):
            discard_drafts(folders.database)
            yield
    except OSError as error:
        raise StorageError(f"{error.filename or folders.data}: {error.strerror}.") from None


def rekey(folders: Folders, passphrase: str | None, new_passphrase: str | None) -> None:
    """Encrypt a copy under a new key, and give up the old key only once the copy is in place."""
    with sole_opener(folders):
        old_salt = salt_of(folders.database)
        with closing(open_file(folders, folders.database, passphrase)) as db:
            maintenance.claim(db)
            maintenance.check(db)
            with drafted(folders.database) as draft:
                db.copy_to(draft, _new_key(folders, new_passphrase)).close()
                db.close()  # Windows replaces no open file
        discard_key(folders, old_salt)


def discard_key(folders: Folders, salt: bytes) -> bool:
    """Delete a key. Returns False if a locked keyring still holds it."""
    source = KeySource(salt[0])
    if source is KeySource.FILE:
        _key_file(folders, salt).unlink(missing_ok=True)
    return source is not KeySource.KEYRING or _discard_from_keyring(salt.hex())


def describe_key(folders: Folders) -> str:
    salt = salt_of(folders.database)
    return {
        KeySource.PASSPHRASE: "The key comes from your passphrase.",
        KeySource.KEYRING: "The key is in the system keyring.",
        KeySource.FILE: f"With no system keyring, the key is in {_key_file(folders, salt)}.",
    }[KeySource(salt[0])]


def key_source(database: Path) -> KeySource:
    return KeySource(salt_of(database)[0])


def salt_of(database: Path) -> bytes:
    salt = first_bytes(database)
    if len(salt) < SALT_BYTES or salt[0] not in {source.value for source in KeySource}:
        raise DamagedError(database)
    return salt


def passphrase_key(passphrase: str) -> Key:
    return _derive(passphrase, _new_salt(KeySource.PASSPHRASE))


def require_length(passphrase: str) -> str:
    """Check a new passphrase. Existing ones are never refused for their length."""
    if len(passphrase) < MIN_PASSPHRASE_LENGTH:
        raise HearthError(f"A passphrase needs at least {MIN_PASSPHRASE_LENGTH} characters.")
    return passphrase


def _new_key(folders: Folders, passphrase: str | None) -> Key:
    """Make a key and put it where it will be found again."""
    if passphrase:
        return passphrase_key(passphrase)
    key = Key(secrets.token_bytes(_KEY_BYTES), _new_salt(KeySource.KEYRING))
    if _keep_in_keyring(key.salt.hex(), key.secret):
        return key
    key = key._replace(salt=_new_salt(KeySource.FILE))
    write_whole(_key_file(folders, key.salt), key.secret)
    return key


def _find_key(folders: Folders, salt: bytes, passphrase: str | None) -> Key:
    source = KeySource(salt[0])
    if source is KeySource.PASSPHRASE:
        if not passphrase:
            raise LockedError("The profile needs its passphrase; type it or set HEARTH_PASSPHRASE.")
        return _derive(passphrase, salt)
    if passphrase:
        raise LockedError(
            "This profile has no passphrase; unset HEARTH_PASSPHRASE, or add one with "
            "`hearth rekey --passphrase`."
        )
    if source is KeySource.KEYRING:
        if secret := _find_in_keyring(salt.hex()):
            return Key(secret, salt)
        raise LockedError("The profile's key is in the system keyring, which is locked or missing.")
    with suppress(FileNotFoundError):
        if len(secret := _key_file(folders, salt).read_bytes()) == _KEY_BYTES:
            return Key(secret, salt)
    raise LockedError(_bad_key_file(folders, salt))


def _bad_key_file(folders: Folders, salt: bytes) -> str:
    return (
        f"The profile's key file is missing or damaged: {_key_file(folders, salt)}. "
        "Put a copy of it back, or read a backup with `hearth restore FILE`."
    )


def _derive(passphrase: str, salt: bytes) -> Key:
    from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

    argon = Argon2id(salt=salt, length=_KEY_BYTES, iterations=3, lanes=4, memory_cost=64 * 1024)
    # Systems differ in how they spell an accented letter, and a backup travels between them.
    return Key(argon.derive(normalize("NFC", passphrase).encode(errors="surrogatepass")), salt)


def _new_salt(source: KeySource) -> bytes:
    return bytes([source.value]) + secrets.token_bytes(SALT_BYTES - 1)


def _key_file(folders: Folders, salt: bytes) -> Path:
    return folders.settings / f"{salt[1:5].hex()}.key"


def _keep_in_keyring(name: str, secret: bytes) -> bool:
    """Backends raise errors of their own, and any of them means that there is no keyring."""
    import keyring

    with suppress(Exception):
        keyring.set_password(_KEYRING_SERVICE, name, secret.hex())
        return _find_in_keyring(name) == secret  # the null backend keeps nothing, and says nothing
    return False


def _find_in_keyring(name: str) -> bytes | None:
    import keyring

    with suppress(Exception):
        try:
            return bytes.fromhex(keyring.get_password(_KEYRING_SERVICE, name) or "") or None
        except keyring.errors.NoKeyringError:
            _look_again()
    return None


def _discard_from_keyring(name: str) -> bool:
    import keyring

    with suppress(Exception):
        keyring.delete_password(_KEYRING_SERVICE, name)
        return True
    return False


def _look_again() -> None:
    """keyring picks a backend only once, but at login the desktop's may start after Hearth."""
    from keyring import backend, core

    with suppress(KeyError):  # it has not looked, as its settings name a backend
        backend.get_all_keyring.reset()
    core.init_backend()
