"""The browser profiles whose history Hearth keeps reading."""

from msgspec import Struct

from hearth.store.preferences import Preference


class FollowedBrowser(Struct, frozen=True):
    browser: str
    name: str
    start: float  # nothing before this is read: when following began, or the last pause ended
    read_at: float = 0.0
    stamps: dict[str, int] = {}  # each file's last change, as of then
    problem: str | None = None


FOLLOWED = Preference("followed browsers", dict[str, FollowedBrowser], {})
