import errno
import json
from pathlib import Path

import pytest

from hearth.importers.browsers import find_profiles

SUPPORT = "Library/Application Support"
STORE_FIREFOX = "Mozilla.Firefox_n80bbvh6b1yt2/LocalCache/Roaming/Mozilla/Firefox/Profiles"


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("platform", "file", "browser", "name"),
    [
        ("linux", ".config/google-chrome/Default/History", "Chrome", "Default"),
        ("linux", "snap/chromium/common/chromium/Profile 2/Bookmarks", "Chromium", "Profile 2"),
        ("linux", ".var/app/com.vivaldi.Vivaldi/config/vivaldi/P/History", "Vivaldi", "P"),
        ("linux", ".config/mozilla/firefox/x1.main/places.sqlite", "Firefox", "main"),
        ("linux", "snap/firefox/common/.config/mozilla/firefox/x.a/places.sqlite", "Firefox", "a"),
        ("win32", f"AppData/Local/Packages/{STORE_FIREFOX}/x.a/places.sqlite", "Firefox", "a"),
        ("linux", ".librewolf/x1.main/places.sqlite", "LibreWolf", "main"),
        ("darwin", f"{SUPPORT}/BraveSoftware/Brave-Browser/Default/History", "Brave", "Default"),
        ("darwin", f"{SUPPORT}/Firefox/Profiles/x1.main/places.sqlite", "Firefox", "main"),
        ("darwin", "Library/Safari/History.db", "Safari", "Default"),
        ("win32", "AppData/Local/Microsoft/Edge/User Data/Default/History", "Edge", "Default"),
        ("win32", "AppData/Roaming/Mozilla/Firefox/Profiles/x.a/places.sqlite", "Firefox", "a"),
    ],
)
def test_each_usual_place_is_searched(tmp_path, platform, file, browser, name):
    path = write(tmp_path / file)
    [profile] = find_profiles(tmp_path, platform, {})
    assert (profile.browser, profile.name, profile.files) == (browser, name, (path,))


@pytest.mark.parametrize(
    ("platform", "variable", "file"),
    [
        ("linux", "XDG_CONFIG_HOME", "chromium/Default/History"),
        ("win32", "LOCALAPPDATA", "Vivaldi/User Data/Default/History"),
        ("win32", "APPDATA", "librewolf/Profiles/x.main/places.sqlite"),
    ],
)
def test_the_environment_moves_the_folders(tmp_path, platform, variable, file):
    path = write(tmp_path / "{moved}" / file)
    [profile] = find_profiles(tmp_path / "home", platform, {variable: str(tmp_path / "{moved}")})
    assert profile.files == (path,)


def test_chromium_profiles_keep_their_id_when_renamed(tmp_path):
    root = tmp_path / ".config/chromium"
    for file in ("Default/History", "Default/Bookmarks", "P/History", "System Profile/History"):
        write(root / file)
    write(root / "Local State", "{broken")
    before = find_profiles(tmp_path, "linux", {})
    write(root / "Local State", json.dumps({"profile": {"info_cache": {"P": {"name": "Büro"}}}}))
    after = find_profiles(tmp_path, "linux", {})
    assert [(one.name, len(one.files)) for one in after] == [("Default", 2), ("Büro", 1)]
    assert before[0].id == after[0].id != after[1].id == before[1].id


def test_firefox_profiles_are_named_and_found_once_wherever_they_lie(tmp_path):
    root = tmp_path / ".mozilla/firefox"
    write(root / "x.main/places.sqlite")
    outside = write(tmp_path / "disk/places.sqlite").parent
    write(
        root / "profiles.ini",
        "[Profile0]\nName=100% work\nPath=x.main\n"
        f"[Profile1]\nName=Outside\nIsRelative=0\nPath={outside}\n"
        "[Profile2]\nName=Deleted\nPath=gone\n",
    )
    assert [one.name for one in find_profiles(tmp_path, "linux", {})] == ["100% work", "Outside"]


def test_a_browser_that_macos_hides_is_listed_with_the_remedy(tmp_path, monkeypatch):
    write(tmp_path / SUPPORT / "Google/Chrome/Default/History")
    write(tmp_path / SUPPORT / "Firefox/Profiles/x.main/places.sqlite")
    write(tmp_path / "Library/Safari/History.db")

    def deny(folder):
        folder.stat()
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "iterdir", deny)
    found = find_profiles(tmp_path, "darwin", {})

    assert [one.browser for one in found] == ["Chrome", "Firefox", "Safari"]
    assert all("Full Disk Access" in one.problem for one in found)
