"""Where the database's key comes from.

A SQLCipher file starts with 16 plain bytes of salt. The first of them records the key's source and
all of them name the key, so the file alone says how to open it: a locked keyring can never be
mistaken for a reason to make a new key.
"""

import secrets
from enum import Enum
from pathlib import Path

from filelock import FileLock

from hearth.errors import LockedError, StorageError
from hearth.folders import Folders, write_whole
from hearth.store.database import Database, WrongKeyError

_SALT_BYTES = 16
_KEY_BYTES = 32
_KEYRING_SERVICE = "hearth-search"


class KeySource(Enum):
    PASSPHRASE = 1
    KEYRING = 2
    FILE = 3


def open_database(folders: Folders, passphrase: str | None) -> Database:
    """Open the profile, or create it if there is none. An existing file is never replaced."""
    folders.create()
    with FileLock(folders.data / "open.lock"):
        if not folders.database.exists():
            _create(folders, passphrase)
        salt = salt_of(folders.database)
        try:
            return Database(folders.database, _find_key(folders, salt, passphrase), salt)
        except WrongKeyError:
            if KeySource(salt[0]) is KeySource.PASSPHRASE:
                raise LockedError(f"That passphrase does not open {folders.database}.") from None
            raise


def describe_key(folders: Folders) -> str:
    salt = salt_of(folders.database)
    return {
        KeySource.PASSPHRASE: "The key comes from your passphrase.",
        KeySource.KEYRING: "The key is in the system keyring.",
        KeySource.FILE: f"With no system keyring, the key is in {_key_file(folders, salt)}.",
    }[KeySource(salt[0])]


def salt_of(database: Path) -> bytes:
    with database.open("rb") as file:
        salt = file.read(_SALT_BYTES)
    if len(salt) < _SALT_BYTES or salt[0] not in {source.value for source in KeySource}:
        raise StorageError(f"{database} is damaged or not Hearth's, and was left as it is.")
    return salt


def new_key(folders: Folders, passphrase: str | None) -> tuple[bytes, bytes]:
    """Make a key and put it where it will be found again. Returns it with its salt."""
    if passphrase:
        salt = _new_salt(KeySource.PASSPHRASE)
        return _derive(passphrase, salt), salt

    import keyring

    key = secrets.token_bytes(_KEY_BYTES)
    try:
        salt = _new_salt(KeySource.KEYRING)
        keyring.set_password(_KEYRING_SERVICE, salt.hex(), key.hex())
        if _from_keyring(salt) == key:  # keyring's null backend accepts anything and keeps nothing
            return key, salt
    except (keyring.errors.KeyringError, LockedError):
        pass
    salt = _new_salt(KeySource.FILE)
    write_whole(_key_file(folders, salt), key)
    return key, salt


def _create(folders: Folders, passphrase: str | None) -> None:
    """Build the file aside, so that a crash cannot leave half a profile."""
    for leftover in folders.data.glob("new.db*"):
        leftover.unlink()
    draft = folders.data / "new.db"
    draft.touch(mode=0o600)
    Database(draft, *new_key(folders, passphrase)).close()
    draft.replace(folders.database)


def _find_key(folders: Folders, salt: bytes, passphrase: str | None) -> bytes:
    source = KeySource(salt[0])
    if source is KeySource.PASSPHRASE:
        if not passphrase:
            raise LockedError("The profile is locked by a passphrase; set HEARTH_PASSPHRASE.")
        return _derive(passphrase, salt)
    if passphrase:
        raise LockedError(
            "This profile has no passphrase; unset HEARTH_PASSPHRASE, or add one with "
            "`hearth rekey`."
        )
    if source is KeySource.KEYRING:
        return _from_keyring(salt)
    try:
        return _key_file(folders, salt).read_bytes()
    except FileNotFoundError as error:
        raise LockedError(f"The profile's key file is missing: {error.filename}") from None


def _from_keyring(salt: bytes) -> bytes:
    import keyring

    try:
        key = keyring.get_password(_KEYRING_SERVICE, salt.hex())
    except keyring.errors.KeyringError:
        key = None
    if key is None:
        raise LockedError("The profile's key is in the system keyring, which is locked or missing.")
    return bytes.fromhex(key)


def _derive(passphrase: str, salt: bytes) -> bytes:
    from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

    argon = Argon2id(salt=salt, length=_KEY_BYTES, iterations=3, lanes=4, memory_cost=64 * 1024)
    return argon.derive(passphrase.encode(errors="surrogateescape"))


def _new_salt(source: KeySource) -> bytes:
    return bytes([source.value]) + secrets.token_bytes(_SALT_BYTES - 1)


def _key_file(folders: Folders, salt: bytes) -> Path:
    return folders.settings / f"{salt[1:5].hex()}.key"
