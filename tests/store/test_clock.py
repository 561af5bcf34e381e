import time

import pytest

from hearth.importers.following import follow, follow_browsers
from hearth.learning.forgetting import Target, expire, forget
from hearth.learning.intake import record
from hearth.store import history, ledger
from hearth.visit import Visit, moment
from histories import Chromium, move_home, stored
from store.filling import DAY, ago

URL = "https://a.example/"


@pytest.fixture
def set_clock(profile, monkeypatch):
    """Put the clock so many days ahead of the real time."""
    real = time.time
    return lambda days: monkeypatch.setattr(time, "time", lambda: real() + days * DAY)


def visits(profile):
    return history.status(profile.db).visits


def test_one_start_with_the_clock_a_year_ahead_erases_nothing(profile, set_clock):
    profile.config.update({"privacy.retention_days": 30})
    recent, waiting = (Visit(URL, visited_at=ago(days)) for days in (5, 6))
    record(profile, [recent])
    ledger.log_requests(profile.db, [ledger.LoggedRequest(time.time(), "e", "a", 1, "a", "", "")])
    for days in (365, 365.5, 0, 730):
        set_clock(days)
        expire(profile)
    assert record(profile, [waiting]).visits == 1
    assert visits(profile) == 2 and profile.db.value("SELECT count(*) FROM requests") == 1


@pytest.mark.parametrize("starts", [(60, 61, 63.1), (60, 90)], ids=["daily", "monthly"])
def test_a_real_absence_counts_once_the_clock_has_gone_on(profile, set_clock, starts):
    profile.config.update({"privacy.retention_days": 30})
    record(profile, [Visit(URL, visited_at=ago(1))])
    for days in starts:
        assert visits(profile) == 1
        set_clock(days)
        expire(profile)
    assert visits(profile) == 0


def test_a_wrong_reading_after_a_real_absence_confirms_only_the_absence(profile, set_clock):
    profile.config.update({"privacy.retention_days": 30})
    record(profile, [Visit(URL, visited_at=ago(days)) for days in (1, 25)])
    for days in (10, 365):
        set_clock(days)
        expire(profile)
    assert visits(profile) == 1


@pytest.mark.parametrize("days_ahead", [0.25, 365])
@pytest.mark.parametrize("target", [Target(site="a.example"), Target(everything=True)])
def test_forgetting_under_a_fast_clock_does_not_stop_learning(
    profile, set_clock, target, days_ahead
):
    old = Visit(URL, visited_at=ago(0.1))
    record(profile, [old])
    set_clock(days_ahead)
    forget(profile, target)
    set_clock(0)
    assert record(profile, [Visit(URL)], live=True).visits == 1
    assert record(profile, [old]).visits == 0
    set_clock(2)
    assert record(profile, [Visit(URL, visited_at=ago(1))]).visits == 1


def test_a_slow_clock_brings_nothing_back(profile, set_clock):
    old = Visit(URL, visited_at=moment(time.time() - 5))
    record(profile, [old])
    forget(profile, Target(site="a.example"))
    for days in (-4000, -0.5, 0):
        set_clock(days)
        expire(profile)
    assert record(profile, [old]).visits == 0


HOUR = 1 / 24
SEARCH = "https://duckduckgo.com/?q=owls"


@pytest.mark.parametrize("corrected_first", [True, False])
@pytest.mark.parametrize(
    "targets",
    [
        [Target(url=URL), Target(query="owls")],
        [Target(site="a.example")],
        [Target(since="2h")],
        [Target(everything=True)],
    ],
    ids=["page", "site", "since", "everything"],
)
def test_what_a_clock_dated_hours_ahead_stays_forgotten(
    profile, set_clock, targets, corrected_first
):
    def browsed(late):
        at = moment(began + late)
        visits = [Visit(SEARCH, visited_at=at), Visit(URL, visited_at=at, referrer=SEARCH)]
        return [*visits, Visit(URL, visited_at=at, bookmark=True)]

    set_clock(5 * HOUR)
    began = time.time()
    record(profile, browsed(0), live=True)
    set_clock(0 if corrected_first else 6 * HOUR)
    for target in targets:
        forget(profile, target)
    for hours in (5.05, 0, 30):
        set_clock(hours * HOUR)
        record(profile, browsed(2))  # the browser timed them a little differently
        assert history.status(profile.db) == (0, 0, 0)
    set_clock(HOUR)
    assert record(profile, [Visit(URL)], live=True).visits == 1


def test_a_followed_browser_gives_new_visits_and_no_misdated_ones(
    profile, set_clock, monkeypatch, tmp_path
):
    browser = Chromium(move_home(monkeypatch, tmp_path / "user"))
    follow(profile.db, [browser.found])
    set_clock(5 * HOUR)
    browser.visit(URL)
    follow_browsers(profile)
    set_clock(6 * HOUR)
    assert forget(profile, Target(everything=True)).visits == 1
    for hours in (1, 5.05):
        set_clock(hours * HOUR)
        browser.visit(f"{URL}{hours}")
        follow_browsers(profile)
    assert [url for url, _ in stored(profile)] == [f"{URL}1", f"{URL}5.05"]


def test_a_browser_followed_a_year_ahead_is_read_once_the_clock_is_right(
    profile, set_clock, monkeypatch, tmp_path
):
    browser = Chromium(move_home(monkeypatch, tmp_path / "user"))
    for days in (365, 0):
        set_clock(days)
        follow(profile.db, [browser.found])
        follow_browsers(profile)
    browser.visit(URL)
    follow_browsers(profile)
    assert visits(profile) == 1
