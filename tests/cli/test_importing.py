import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from aiohttp.test_utils import unused_port

from driving import run_hearth, wait_until
from hearth.importers.following import FOLLOWED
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

    def hear_ctrl_c():  # which a test run in the background would ignore
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c) as process:
        wait_until(lambda: history.has_pending(profile.db))
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()

    assert process.returncode == 130
    assert said.endswith(b"the same command goes on from there.\n")
    assert 0 < history.status(profile.db).visits < 50_000


def test_after_a_kill_nothing_readable_is_left_and_the_next_import_says_so(
    profile, browsers, tmp_path, monkeypatch
):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with closing(sqlite3.connect(browsers[0].path)) as db, db:
        visits = ((13_400_000_000 + 100 * second) * 10**6 for second in range(200_000))
        db.executemany("INSERT INTO visits VALUES (NULL, 1, ?, 0x30000000, 0, 0)", zip(visits))
    with subprocess.Popen([sys.executable, "-m", "hearth", "import", browsers[0].path]) as process:
        wait_until(lambda: history.status(profile.db).visits)
        process.kill()

    assert not any(scratch.iterdir())
    command = [
        sys.executable,
        "-m",
        "hearth",
        "serve",
        "--port",
        str(unused_port()),
        "--no-browser",
    ]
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

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    command = [sys.executable, "-m", "hearth", "import", "--all"]
    subprocess.run(command, stdin=terminal, check=True, capture_output=True)
    os.close(keyboard)
    os.close(terminal)

    assert len(stored(profile)) == 2
