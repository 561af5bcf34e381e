"""The system keyring. Backends raise their own errors; any of them means it is unavailable."""

from contextlib import suppress

_SERVICE = "hearth-search"


def keep(name: str, secret: bytes) -> bool:
    import keyring

    with suppress(Exception):
        keyring.set_password(_SERVICE, name, secret.hex())
        return find(name) == secret  # the null backend accepts anything and keeps nothing
    return False


def find(name: str) -> bytes | None:
    import keyring

    with suppress(Exception):
        try:
            return bytes.fromhex(keyring.get_password(_SERVICE, name) or "") or None
        except keyring.errors.NoKeyringError:
            _look_again()
    return None


def discard(name: str) -> bool:
    import keyring

    with suppress(Exception):
        keyring.delete_password(_SERVICE, name)
        return True
    return False


def _look_again() -> None:
    """keyring picks a backend only once, but at login the desktop's may start after Hearth."""
    from keyring import backend, core

    with suppress(KeyError):  # it has not looked, as its settings name a backend
        backend.get_all_keyring.reset()
    core.init_backend()
