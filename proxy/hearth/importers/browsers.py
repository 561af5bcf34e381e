"""Finds the browser profiles on this computer, without opening their history."""

import configparser
import hashlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from hearth.errors import HearthError
from hearth.importers.formats import explain_denial


@dataclass(frozen=True)
class BrowserProfile:
    id: str  # stays the same while the profile stays in its folder
    browser: str
    name: str
    files: tuple[Path, ...]  # history and bookmarks, each for `formats.read`
    problem: str | None = None  # why the browser's folder cannot be read, and what to do about it


# Where each browser keeps its profiles. Paths start at the home folder, or at a folder named in
# `_named_folders`; a Flatpak has a home folder of its own.
_FLATPAK = ".var/app"
_LINUX = {
    "Chrome": ["{config}/google-chrome", f"{_FLATPAK}/com.google.Chrome/config/google-chrome"],
    "Chromium": [
        "{config}/chromium",
        "snap/chromium/common/chromium",
        f"{_FLATPAK}/org.chromium.Chromium/config/chromium",
    ],
    "Brave": [
        "{config}/BraveSoftware/Brave-Browser",
        "snap/brave/current/.config/BraveSoftware/Brave-Browser",
        f"{_FLATPAK}/com.brave.Browser/config/BraveSoftware/Brave-Browser",
    ],
    "Edge": ["{config}/microsoft-edge", f"{_FLATPAK}/com.microsoft.Edge/config/microsoft-edge"],
    "Vivaldi": [
        "{config}/vivaldi",
        "snap/vivaldi/current/.config/vivaldi",
        f"{_FLATPAK}/com.vivaldi.Vivaldi/config/vivaldi",
    ],
    "Firefox": [
        "{config}/mozilla/firefox",
        ".mozilla/firefox",
        "snap/firefox/common/.mozilla/firefox",
        "snap/firefox/common/.config/mozilla/firefox",
        "snap/firefox/current/.config/mozilla/firefox",
        f"{_FLATPAK}/org.mozilla.firefox/.mozilla/firefox",
        f"{_FLATPAK}/org.mozilla.firefox/config/mozilla/firefox",
    ],
    "LibreWolf": [
        "{config}/librewolf/librewolf",
        ".librewolf",
        f"{_FLATPAK}/io.gitlab.librewolf-community/.librewolf",
    ],
}
_MACOS = {
    "Chrome": ["{support}/Google/Chrome"],
    "Chromium": ["{support}/Chromium"],
    "Brave": ["{support}/BraveSoftware/Brave-Browser"],
    "Edge": ["{support}/Microsoft Edge"],
    "Vivaldi": ["{support}/Vivaldi"],
    "Firefox": ["{support}/Firefox"],
    "LibreWolf": ["{support}/librewolf"],
    "Safari": ["Library/Safari", "Library/Containers/com.apple.Safari/Data/Library/Safari"],
}
_WINDOWS = {
    "Chrome": ["{local}/Google/Chrome/User Data"],
    "Chromium": ["{local}/Chromium/User Data"],
    "Brave": ["{local}/BraveSoftware/Brave-Browser/User Data"],
    "Edge": ["{local}/Microsoft/Edge/User Data"],
    "Vivaldi": ["{local}/Vivaldi/User Data"],
    "Firefox": [
        "{roaming}/Mozilla/Firefox",
        "{local}/Packages/Mozilla.Firefox_n80bbvh6b1yt2/LocalCache/Roaming/Mozilla/Firefox",
    ],
    "LibreWolf": ["{roaming}/librewolf"],
}

_Found = Iterator[tuple[str, list[Path]]]  # each profile's name and files


def find_profiles(
    home: Path | None = None, platform: str = sys.platform, environ: Mapping[str, str] = os.environ
) -> list[BrowserProfile]:
    """Every profile that has history or bookmarks, browser by browser.

    A browser whose folder may not be listed appears as one profile with a problem.
    """
    home = home or Path.home()
    folders = _named_folders(environ)
    found: dict[str, BrowserProfile] = {}
    for browser, places in {"darwin": _MACOS, "win32": _WINDOWS}.get(platform, _LINUX).items():
        find = _FINDERS.get(browser, _chromium_profiles)
        roots = [home / place.format_map(folders) for place in places]
        for root in roots:
            for name, files in find(root):
                if files:
                    key = _profile_id(browser, files[0].parent)
                    found.setdefault(key, BrowserProfile(key, browser, name, tuple(files)))
        if denied := next(filter(_is_denied, roots), None):
            key = _profile_id(browser, denied)
            problem = f"{browser}’s folder cannot be read: {explain_denial(platform)}."
            found[key] = BrowserProfile(key, browser, "All profiles", (), problem)
    return list(found.values())


def browsers_by_id(ids: Iterable[str]) -> list[BrowserProfile]:
    found = {browser.id: browser for browser in find_profiles()}
    try:
        return [found[key] for key in dict.fromkeys(ids)]
    except KeyError as error:
        raise HearthError(
            f"There is no browser profile {error.args[0][:80]!r}; `hearth import` lists them."
        ) from None


def _named_folders(environ: Mapping[str, str]) -> dict[str, str]:
    return {
        "config": environ.get("XDG_CONFIG_HOME") or ".config",
        "support": "Library/Application Support",
        "local": environ.get("LOCALAPPDATA") or "AppData/Local",
        "roaming": environ.get("APPDATA") or "AppData/Roaming",
    }


def _profile_id(browser: str, folder: Path) -> str:
    # Links stay unresolved: a snap's `current` points to another folder after each update.
    digest = hashlib.sha256(os.fsencode(os.path.normpath(folder))).hexdigest()
    return f"{browser.lower()}-{digest[:8]}"


def _chromium_profiles(root: Path) -> _Found:
    names = _chromium_names(root)
    for folder in _subfolders(root):
        if folder.name not in ("System Profile", "Guest Profile"):
            files = _present(folder, "History", "Bookmarks", "AccountBookmarks")
            yield names.get(folder.name, folder.name), files


def _chromium_names(root: Path) -> dict[str, str]:
    try:
        state = msgspec.json.decode((root / "Local State").read_bytes())
        return {key: str(about["name"]) for key, about in state["profile"]["info_cache"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}  # the profiles are then called after their folders


def _firefox_profiles(root: Path) -> _Found:
    names = _firefox_names(root)
    for folder in [*names, *_subfolders(root), *_subfolders(root / "Profiles")]:
        unsalted = folder.name.split(".", 1)[-1]
        yield names.get(folder, unsalted), _present(folder, "places.sqlite")


def _firefox_names(root: Path) -> dict[Path, str]:
    """The profiles that Firefox lists, which may lie anywhere."""
    listing = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        listing.read(root / "profiles.ini", encoding="utf-8-sig")
    except (configparser.Error, UnicodeError):
        return {}
    entries = (entry for entry in listing.values() if "path" in entry and "name" in entry)
    return {root / entry["path"]: entry["name"] for entry in entries}


def _safari_profiles(root: Path) -> _Found:
    yield "Default", _present(root, "History.db")
    for folder in _subfolders(root / "Profiles"):
        yield folder.name, _present(folder, "History.db")


def _is_denied(folder: Path) -> bool:
    """macOS lets any program see that a browser's folder exists, but not what is in it."""
    try:
        next(folder.iterdir(), None)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _subfolders(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _present(folder: Path, *names: str) -> list[Path]:
    return [folder / name for name in names if os.access(folder / name, os.F_OK)]


_FINDERS = {
    "Firefox": _firefox_profiles,
    "LibreWolf": _firefox_profiles,
    "Safari": _safari_profiles,
}
