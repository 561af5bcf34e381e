import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from driving import answer_in_terminal, free_port, run_hearth, wait_until
from hearth.actions.importing import import_history, was_cut_short
from hearth.importers.following import FOLLOWED
from hearth.importers.importing import Report
from hearth.store import history
from histories import Chromium, move_home, stored, visit_lines

pty = pytest.importorskip("pty")


@pytest.fixture
def browsers(folders, tmp_path, monkeypatch):
    home = move_home(monkeypatch, tmp_path / "user")
    browsers = [Chromium(home), Chromium(home, "Work")]
    for browser in browsers:
        browser.visit(f"https://{browser.name.lower()}.example/", "Otters hunt at dusk")
    return browsers


def hear_signals():
    """A test run in the background, or under nohup, would pass these on as ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def test_json_is_the_three_totals_and_a_bad_file_fails_alone(profile, tmp_path):
    bad, good = tmp_path / "bad.pdf", tmp_path / "good"
    bad.write_bytes(b"%PDF-1.7")
    good.write_text(visit_lines(2) + "{\n")

    done = run_hearth("import", "--json", bad, good, check=False)

    assert json.loads(done.stdout) == {"visits": 2, "bookmarks": 0, "skipped": 1}
    assert done.returncode == 1
    assert "good, line 3" in done.stderr
    assert "bad.pdf is not browser history" in done.stderr.splitlines()[-1]
    assert history.pending(profile.db) == 0


def test_without_a_terminal_it_lists_and_does_not_ask(profile, browsers):
    done = run_hearth("import", check=False)

    assert done.returncode == 1
    assert "--all" in done.stderr
    assert [line.split()[-1] for line in done.stdout.splitlines()] == [
        browser.found.id for browser in browsers
    ]
    assert stored(profile) == []


def test_follow_imports_first_and_unfollow_keeps_it(profile, browsers):
    done = run_hearth("import", "--all", "--follow")
    assert "New visits: 2" in done.stdout
    assert "90 days" in done.stderr

    run_hearth("import", "--unfollow", "--browser", browsers[0].found.id)
    assert list(FOLLOWED.get(profile.db)) == [browsers[1].found.id]
    assert len(stored(profile)) == 2


def test_a_terminal_is_asked_until_the_answer_fits(profile, browsers):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "hearth", "import"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment):
        os.write(ours, b"3\n2\n")
        screen = b""
        while b"New bookmarks" not in screen and b"Traceback" not in screen:
            screen += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)

    assert b"numbers from the list" in screen
    assert b"Learning" in screen
    assert stored(profile) == [("https://work.example/", None)]


def test_ctrl_c_keeps_what_was_stored(profile, tmp_path):
    path = tmp_path / "visits"
    path.write_text(visit_lines(50_000))
    command = [sys.executable, "-m", "hearth", "import", path]

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=hear_signals) as process:
        wait_until(lambda: history.has_pending(profile.db))
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()

    assert process.returncode == 130
    assert said.endswith(b"the same command goes on from there.\n")
    assert 0 < history.status(profile.db).visits < 50_000


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_nothing_readable_and_keeps_what_was_stored(
    profile, browsers, tmp_path, monkeypatch, ending
):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with closing(sqlite3.connect(browsers[0].path)) as db, db:
        visits = ((13_400_000_000 + 100 * second) * 10**6 for second in range(200_000))
        db.executemany("INSERT INTO visits VALUES (NULL, 1, ?, 0x30000000, 0, 0)", zip(visits))
    command = [sys.executable, "-m", "hearth", "import", browsers[0].path]
    with subprocess.Popen(command, preexec_fn=hear_signals) as process:
        stored_before = wait_until(lambda: history.status(profile.db).visits)
        process.send_signal(ending)

    assert process.returncode == -ending
    assert not any(scratch.iterdir())
    assert stored_before <= history.status(profile.db).visits < 200_000
    assert was_cut_short(profile.folders)


def test_the_server_and_the_next_import_say_that_one_was_cut_short(profile, browsers):
    next(import_history(profile, [browsers[0].path], [], Report()))
    command = [sys.executable, "-m", "hearth", "serve", "--no-browser", "--port", str(free_port())]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        said = [server.stderr.readline() for _ in range(3)]
        server.terminate()
    assert "cut short" in said[-1]
    assert "cut short" in run_hearth("import", browsers[1].path).stderr
    assert "cut short" not in run_hearth("import", browsers[1].path).stderr


def test_after_forgetting_everything_the_lift_is_offered(profile, browsers):
    run_hearth("import", "--all")
    run_hearth("forget", "--everything", "--yes")
    assert "hearth forget --lift" in run_hearth("import", "--all").stderr
    assert stored(profile) == []

    answer_in_terminal("y", "import", "--all")
    assert len(stored(profile)) == 2
