"""The browser profiles as the user chooses among them: those found here, and those followed."""

from collections.abc import Iterable
from dataclasses import dataclass

from hearth.errors import HearthError
from hearth.learning.following import FOLLOWED
from hearth.learning.profiles import BrowserProfile, find_profiles
from hearth.store import Database


@dataclass(frozen=True)
class Listed:
    id: str
    browser: str
    name: str
    present: bool = True
    followed: bool = False
    problem: str | None = None  # why following it fails


def list_browsers(db: Database) -> list[Listed]:
    """A followed profile stays listed when it is gone, so that it can be let go."""
    listed = {one.id: Listed(one.id, one.browser, one.name) for one in find_profiles()}
    for key, state in FOLLOWED.get(db).items():
        listed[key] = Listed(key, state.browser, state.name, key in listed, True, state.problem)
    return list(listed.values())


def browsers_by_id(ids: Iterable[str]) -> list[BrowserProfile]:
    found = {browser.id: browser for browser in find_profiles()}
    try:
        return [found[key] for key in dict.fromkeys(ids)]
    except KeyError as error:
        raise HearthError(
            f"There is no browser profile {error.args[0][:80]!r}; `hearth import` lists them."
        ) from None
