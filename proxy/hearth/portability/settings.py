"""Taking over the settings that a backup holds."""

from dataclasses import dataclass, field
from typing import Any

from hearth.config import explicit_settings, value_of
from hearth.errors import HearthError
from hearth.profile import Profile
from hearth.store import pairings, replacing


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
