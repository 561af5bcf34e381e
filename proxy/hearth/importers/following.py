"""Periodically reads the history of chosen browsers, for users without the extension."""

import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hearth.importers.browsers import BrowserProfile, find_profiles
from hearth.importers.importing import Report, import_files
from hearth.learning.intake import PAUSED
from hearth.profile import Profile
from hearth.store import Database
from hearth.store.followed_browsers import FOLLOWED, FollowedBrowser
from hearth.store.tombstones import JUMP_SECONDS
from hearth.visit import moment

# A browser records a visit a little late, and the time spent on it only when the page is left.
_OVERLAP_SECONDS = 3600


class ListedBrowser(Struct, frozen=True):
    """A browser profile, as it is listed for the user."""

    id: str
    browser: str
    name: str
    present: bool = True
    followed: bool = False
    problem: str | None = None  # why it cannot be read or followed


def list_browsers(db: Database) -> list[ListedBrowser]:
    """A followed profile stays listed when it is gone, so that the user can unfollow it."""
    listed = {
        one.id: ListedBrowser(one.id, one.browser, one.name, problem=one.problem)
        for one in find_profiles()
    }
    for key, state in FOLLOWED.get(db).items():
        listed[key] = ListedBrowser(
            key,
            state.browser,
            state.name,
            present=key in listed,
            followed=True,
            problem=state.problem,
        )
    return list(listed.values())


def follow(db: Database, browsers: Iterable[BrowserProfile]) -> None:
    """Follow the browsers from now on. What they hold already is left to an import."""
    new = {one.id: FollowedBrowser(one.browser, one.name, start=time.time()) for one in browsers}
    FOLLOWED.update(db, lambda followed: new | followed)


def unfollow(db: Database, ids: Collection[str]) -> None:
    FOLLOWED.update(db, lambda followed: {k: v for k, v in followed.items() if k not in ids})


def set_paused(db: Database, paused: bool) -> None:
    """Pause or resume learning. What browsers record during a pause is never read."""
    with db.transaction():
        if PAUSED.get(db) and not paused:
            after = {key: replace(one, start=time.time()) for key, one in FOLLOWED.get(db).items()}
            FOLLOWED.set(db, after)
        PAUSED.set(db, paused)


def follow_browsers(profile: Profile) -> None:
    """Store what is new in the followed browsers. Opens no file that has not changed."""
    db = profile.db
    if PAUSED.get(db):
        return
    followed = FOLLOWED.get(db)
    found = {browser.id: browser for browser in find_profiles()} if followed else {}
    problems = {one.browser: one.problem for one in found.values() if one.problem}
    for key, before in followed.items():
        if key in found and not found[key].problem:
            after = _catch_up(profile, found[key], before)
        else:
            problem = problems.get(before.browser, "This browser profile is no longer there.")
            after = replace(before, problem=problem, stamps={})
        with db.transaction():
            now = FOLLOWED.get(db)
            if now.get(key) == before != after:  # the user may have stopped it meanwhile
                FOLLOWED.set(db, now | {key: after})


def _catch_up(profile: Profile, browser: BrowserProfile, state: FollowedBrowser) -> FollowedBrowser:
    began, report = time.time(), Report()
    # After a fast clock is corrected, these lie in the future. A near start is waited for, since
    # the visits dated before it may have been made during a pause.
    start = began if state.start > began + JUMP_SECONDS else state.start
    state = replace(state, start=start, read_at=min(state.read_at, began))
    stamps = {path.name: _last_change(path) for path in browser.files}
    if stamps == state.stamps:
        return state
    changed = [
        path
        for path in browser.files
        if state.problem or stamps[path.name] != state.stamps.get(path.name)
    ]
    since = moment(max(state.start, state.read_at - _OVERLAP_SECONDS))
    for _ in import_files(profile, changed, report, since):
        if PAUSED.get(profile.db):
            return state
    if report.failures:
        return replace(state, stamps=stamps, problem=report.failures[0])
    return replace(state, stamps=stamps, read_at=began, problem=None)


def _last_change(path: Path) -> int:
    """A database's newest visits may be in its write-ahead log alone."""
    times = [0]
    for file in (path, Path(f"{path}-wal")):
        with suppress(OSError):
            times.append(file.stat().st_mtime_ns)
    return max(times)
