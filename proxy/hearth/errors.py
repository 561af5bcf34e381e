"""Failures that the user can act on. Each message is one sentence that names the cause."""


class HearthError(Exception):
    """Shown as it is: one line in a terminal, `{"error": …}` over HTTP."""


class LockedError(HearthError):
    """The profile exists, but its key is missing or wrong."""


class StorageError(HearthError):
    """The disk or the database file failed; the request itself was fine."""
