import json
import os
import socket
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from driving import results, run_hearth
from hearth.cli import hearth
from hearth.config_file import ConfigFile
from hearth.profile import Profile
from hearth.store import pairings


def test_help_imports_nothing_heavy():
    script = "import sys, hearth.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "aiohttp", "onnxruntime", "rich", "sqlcipher3"} & set(loaded)


@pytest.mark.parametrize(
    "line",
    [
        *("token", "pair", "config", "config skip", "rules", "rules hide a", "bangs", "circle"),
        *("ledger", "interests", "history --sealed", "export", "forget --site a.example"),
    ],
)
def test_light_commands_import_nothing_heavy(profile, line):
    said = run_hearth(*line.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {entry.rpartition("|")[2].strip() for entry in said.splitlines()}
    assert "click" in loaded
    assert not {"scipy", "onnxruntime", "aiohttp"} & loaded


def test_the_help_has_a_whole_summary_of_every_command():
    shown = CliRunner().invoke(hearth, ["--help"], terminal_width=78).stdout
    listed = " ".join(shown.partition("Start:")[2].split())
    for name, command in hearth.commands.items():
        assert f"{name} {command.help.partition('.')[0]}." in listed


def test_a_terminal_is_asked_for_the_passphrase(folders):
    pty = pytest.importorskip("pty")
    with closing(Profile.open(folders, "the right one")) as profile:
        token = pairings.script_token(profile.db)
    assert "set HEARTH_PASSPHRASE" in run_hearth("token", check=False).stderr
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "hearth", "token"],
        stdin=theirs,
        stdout=subprocess.PIPE,
        stderr=theirs,
        start_new_session=True,  # or it would ask on the terminal that runs the tests
    ) as process:
        screen = b""
        while b"passphrase" not in screen:
            screen += os.read(ours, 4096)
        os.write(ours, b"the right one\n")
        assert process.communicate(timeout=60)[0].decode().split() == [token]
    os.close(ours)
    os.close(theirs)


def test_search_beside_a_running_server(server, engine):
    engine.answer = lambda query, page: results("Red \x1b[2Jpanda") if page == 1 else []
    shown = run_hearth("search", "red", "panda").stdout
    assert "Sent to SearXNG: “red panda”" in shown
    assert "https://site0.example/" in shown
    assert "\x1b" not in shown
    assert json.loads(run_hearth("search", "--json", "red panda").stdout)["query"] == "red panda"
    server.settle()
    assert server.api("GET", "/api/suggest", q="red")["suggestions"] == ["red panda"]
    assert run_hearth("token").stdout == f"{server.token}\n"


def test_a_failing_engine_is_one_line_and_a_failure(folders, engine):
    engine.answer = lambda query, page: (429, b"")
    done = run_hearth("search", "a", check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "too many requests" in done.stderr


def test_without_a_model_hearth_says_so_and_still_searches(profile, engine, tmp_path):
    engine.answer = lambda query, page: results("Found")
    profile.config.update({"ranking.model": str(tmp_path / "nowhere")})
    done = run_hearth("search", "a")
    assert "Found" in done.stdout
    assert "ranked by their words and your usual sites" in done.stderr


@pytest.mark.parametrize("command", [["serve", "--no-browser"], ["search", "a"]])
def test_a_bad_setting_is_named(folders, command):
    folders.config.write_text("[privacy]\nthreshhold = 0.1\n")
    done = run_hearth(*command, check=False)
    assert (done.returncode, "threshhold" in done.stderr) == (1, True)


def test_a_taken_port_is_named(folders):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run_hearth("serve", "--no-browser", "--port", port, check=False)
    assert f"Port {port} is in use" in done.stderr


def test_the_demo_compares_its_readers_and_leaves_the_profile_alone(folders, engine):
    def contents():
        return {file.name: file.read_bytes() for file in folders.data.iterdir()}

    ConfigFile(folders.config).read()  # the first read makes config.last.toml
    before = contents()
    shown = run_hearth("demo", "jaguar", env={"COLUMNS": "400"}).stdout
    assert "The naturalist" in shown
    assert "Used Jaguar cars for sale" in shown
    assert (contents(), engine.log) == (before, [])


def test_an_engine_that_turned_one_command_away_is_left_alone_by_the_next(folders, engine):
    engine.answer = lambda query, page: (429, b"")
    run_hearth("search", "a", check=False)
    assert "leaves it alone until" in run_hearth("search", "b", check=False).stderr
    assert len(engine.log) == 1
