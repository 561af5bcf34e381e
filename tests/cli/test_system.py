import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from driving import program, results, run_hearth
from hearth.cli import hearth
from histories import move_home


def test_doctor_fails_only_when_a_check_does(server, engine):
    engine.answer = lambda query, page: results("Forecast")
    assert f"running on port {server.state.port}" in run_hearth("doctor").stdout

    done = run_hearth("doctor", "--json", env={"HEARTH_PASSPHRASE": "wrong"}, check=False)
    assert (done.returncode, done.stderr) == (1, "hearth: Failed: Key storage.\n")
    assert [check["state"] for check in json.loads(done.stdout)["checks"]] == ["ok", "failed"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would reach the real manager")
def test_service_commands_beside_a_running_server(server, tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path / "user")

    def say(*words):
        return CliRunner().invoke(hearth, ["service", *words], catch_exceptions=False).output

    assert "left alone" in say("install")
    assert json.loads(say("status", "--json"))["installed"]
    assert "no longer starts" in say("uninstall")
    assert say("status").startswith("Hearth does not start at login.\nIt is running on port")


def test_bash_completes_a_command():
    script = """
        eval "$(hearth completion bash)"
        COMP_WORDS=(hearth service un) COMP_CWORD=2
        _hearth_completion hearth
        echo "${COMPREPLY[@]}"
    """
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    said = subprocess.check_output([program("bash"), "-c", script], env=os.environ | {"PATH": path})
    assert said == b"uninstall\n"


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_their_own_script(shell):
    script = CliRunner().invoke(hearth, ["completion", shell]).output
    assert f"_HEARTH_COMPLETE={shell}_complete " in script
