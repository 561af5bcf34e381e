import os
import shutil
import time

import pytest

from hearth.importers.following import follow, follow_browsers, list_browsers, set_paused, unfollow
from histories import Chromium, move_home, stored

A, B, C = (f"https://{name}.example/" for name in "abc")


@pytest.fixture
def browser(profile, tmp_path, monkeypatch):
    browser = Chromium(move_home(monkeypatch, tmp_path / "user"))
    browser.visit("https://earlier.example/")
    follow(profile.db, [browser.found])
    follow_browsers(profile)
    return browser


def learned(profile):
    follow_browsers(profile)
    return [url for url, _ in stored(profile)]


def test_reads_the_followed_browser_from_then_on(profile, browser, tmp_path):
    Chromium(tmp_path / "user", "Work").visit(C)
    browser.visit(A)
    assert learned(profile) == [A]
    browser.visit(B)
    assert learned(profile) == [A, B]

    unfollow(profile.db, [browser.found.id])
    browser.visit(C)
    assert learned(profile) == [A, B]


def test_a_visit_that_the_browser_writes_late_is_not_missed(profile, browser):
    began = time.time()
    browser.visit(B, at=began + 1)
    follow_browsers(profile)
    browser.visit(A, at=began)
    assert learned(profile) == [A, B]


def test_an_unchanged_file_is_not_opened_and_nothing_is_written(profile, browser):
    before, version = browser.path.stat(), profile.db.version()
    browser.visit(A)
    os.utime(browser.path, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert learned(profile) == []
    assert profile.db.version() == version


def test_what_is_read_during_a_pause_is_never_learned(profile, browser):
    set_paused(profile.db, True)
    browser.visit(A)
    assert learned(profile) == []
    browser.visit(B)
    set_paused(profile.db, False)
    assert learned(profile) == []
    browser.visit(C)
    assert learned(profile) == [C]


def test_a_damaged_history_is_reported_and_nothing_is_missed(profile, browser):
    browser.visit(A)
    sound = browser.path.read_bytes()
    browser.path.write_bytes(sound[:5000])
    assert learned(profile) == []
    assert "database" in list_browsers(profile.db)[0].problem

    browser.path.write_bytes(sound)
    os.utime(browser.path, (time.time() + 1,) * 2)
    assert learned(profile) == [A]
    assert list_browsers(profile.db)[0].problem is None


def test_a_profile_that_is_gone_stays_listed(profile, browser):
    shutil.rmtree(browser.path.parent)
    follow_browsers(profile)
    [listed] = list_browsers(profile.db)
    assert (listed.present, listed.followed) == (False, True)
    assert "no longer there" in listed.problem
