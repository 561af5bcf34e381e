"""Bringing a backup, or what is left of a damaged database, into a profile.

An empty profile becomes an exact copy of the backup. Any other profile gets a merge, which
deletes nothing, unseals nothing, and does not bring back what was forgotten.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from hearth.config import explicit_settings, value_of
from hearth.errors import HearthError, LockedError
from hearth.learning.intake import Tally, record
from hearth.portability import exporting
from hearth.portability.backups import SETTINGS_FILE
from hearth.portability.merging import merge_lines
from hearth.profile import Profile
from hearth.store import (
    Database,
    keys,
    ledger,
    maintenance,
    marks,
    pairings,
    records,
    replacing,
    rules,
    tombstones,
)
from hearth.store.database import DamagedError
from hearth.store.followed_browsers import FOLLOWED
from hearth.store.keys import KeySource
from hearth.store.preferences import Preference
from hearth.store.skiplist import SKIP_LIST

_SALVAGED = Preference("salvaged files", frozenset[str], frozenset())

# These describe one computer, so they are never taken from a backup.
LOCAL_PREFERENCES = [one.name for one in (SETTINGS_FILE, FOLLOWED, _SALVAGED)]
_MERGED_AS_LINES = [one.name for one in (SKIP_LIST, rules.PHRASES, rules.LISTS)]


@dataclass
class SettingsReport:
    """Both map a setting's name to its value in the backup."""

    taken: dict[str, Any] = field(default_factory=dict)
    differing: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None


def adopt_settings(profile: Profile, text: str) -> SettingsReport:
    """Take over each setting that is unset here, and report the others that differ."""
    file, report = profile.config, SettingsReport()
    try:
        theirs = explicit_settings(text)
    except (HearthError, ValueError) as error:
        return SettingsReport(problem=f"The backup's settings cannot be read: {error}")
    current, own_text = file.read(), file.last_valid_text()
    staying = {*explicit_settings(own_text), *_unsafe_to_change(profile)}
    for name, value in theirs.items():
        if value != value_of(current, name):
            (report.differing if name in staying else report.taken)[name] = value
    if text and not own_text and not report.differing:
        file.write(text)  # whole, with its comments
    elif report.taken:
        file.update(report.taken)
    return report


def _unsafe_to_change(profile: Profile) -> list[str]:
    names = []
    if not replacing.is_empty(profile.db):
        names.append("privacy.retention_days")  # it would erase older history here
    if pairings.read(profile.db):
        names.append("network.port")  # paired browsers would lose the server
    return names


@dataclass
class RestoreReport:
    added: Tally = field(default_factory=Tally)
    settings: SettingsReport = field(default_factory=SettingsReport)
    unread: list[Path] = field(default_factory=list)  # set-aside files whose ledger is lost
    lost: list[str] = field(default_factory=list)  # the parts of a set-aside file that are damaged

    @property
    def forgotten(self) -> int:
        return self.added.forgotten


def restore(
    profile: Profile, backup: Database, passphrase: str | None, *, lift: bool = False
) -> RestoreReport:
    """`lift` lets the backup bring back what was forgotten. `passphrase` opens set-aside files."""
    # Set-aside files come first: they are newer than the backup, and say what was forgotten since.
    report = salvage(profile, passphrase)
    report.settings = adopt_settings(profile, SETTINGS_FILE.get(backup))
    if lift:
        tombstones.lift(profile.db)
    if not replacing.is_empty(profile.db):
        _merge(profile, backup, report.added, attempt=nullcontext)
        return report
    if report.unread:  # the user may have sealed these topics again in the file that is lost
        for topic, mark in marks.read(backup).items():
            marks.write(backup, topic, msgspec.structs.replace(mark, sealed=mark.sealed or None))
    records.remove_preferences(backup, LOCAL_PREFERENCES)
    records.merge_preferences(backup, profile.db, lambda name: True, theirs_win=True)
    replacing.replace_empty(profile.db, backup)
    report.added.visits, report.added.bookmarks = records.count_visits_and_bookmarks(backup)
    return report


def salvage(profile: Profile, passphrase: str | None) -> RestoreReport:
    """Merge in all that can still be read from the set-aside files, each of them once."""
    report = RestoreReport()
    profile.config.read()  # broken settings must stop this before it begins
    for path in awaiting_salvage(profile):
        try:
            wanted = passphrase if keys.key_source(path) is KeySource.PASSPHRASE else None
            with closing(keys.open_file(profile.folders, path, wanted)) as damaged:
                _merge(profile, damaged, report.added, attempt=partial(_despite_damage, report))
                _SALVAGED.set(profile.db, _SALVAGED.get(profile.db) | {path.name})
                ledger.disclosures(damaged)
        except (DamagedError, LockedError):
            report.unread.append(path)
    return report


def awaiting_salvage(profile: Profile) -> list[Path]:
    done = _SALVAGED.get(profile.db)
    return [
        path for path in maintenance.all_aside(profile.folders.database) if path.name not in done
    ]


@contextmanager
def _despite_damage(report: RestoreReport, part: str | None) -> Iterator[None]:
    try:
        yield
    except (DamagedError, msgspec.DecodeError):
        if part and part not in report.lost:
            report.lost.append(part)


def _merge(
    profile: Profile,
    source: Database,
    tally: Tally,
    attempt: Callable[[str | None], AbstractContextManager[object]],
) -> None:
    """Each step is a transaction that can safely be repeated, so restoring again resumes.

    `attempt` is given the name of what would be lost if the step failed.
    """

    def merge_pages(ids: range) -> None:
        with attempt("some pages" if len(ids) == 1 else None):
            record(profile, exporting.visits_in(source, ids), tally, restoring=True)
            return
        if len(ids) > 1:  # bisect to find the intact pages around the damage
            merge_pages(ids[: len(ids) // 2])
            merge_pages(ids[len(ids) // 2 :])

    for name, part in exporting.PARTS.items():
        with attempt(name):
            tally.skipped.update(merge_lines(profile, list(part(source))))
    with attempt("some pages"):
        for ids in records.page_ranges(source):
            merge_pages(ids)
    # Any earlier, and the source's tombstones could block its own rules.
    with attempt("what you had asked to forget"):
        tombstones.unite(profile.db, source)
    with attempt("API keys and preferences"):
        records.merge_preferences(profile.db, source, _is_merged_whole)


def _is_merged_whole(name: str) -> bool:
    """The entries of a PreferenceMap have a slash in their names, and arrive as lines too."""
    return "/" not in name and name not in LOCAL_PREFERENCES + _MERGED_AS_LINES
