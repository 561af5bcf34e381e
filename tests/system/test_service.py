"""Every manager here is a script that notes its arguments, and no other program can be found."""

import plistlib
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from driving import wait_until
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.profile import Profile
from hearth.running import sole_server
from hearth.system import service, service_recipes
from histories import move_home

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the managers are shell scripts")

ANALYZE = shutil.which("systemd-analyze")
AWKWARD = '/a b/100%/"$x"\\é'
LAUNCH = service_recipes.Launch("hearth", sys.executable, ("serve",), {"HEARTH_HOME": AWKWARD})


class Machine:
    def __init__(self, folder, monkeypatch):
        self.home, self._monkeypatch = move_home(monkeypatch, folder), monkeypatch
        self._log = folder / "log"
        self._log.touch()
        monkeypatch.setenv("PATH", str(folder))
        for name in ("systemctl", "launchctl", "reg", "python"):
            self.script(name, f'echo {name} "$@" >> {self._log}')

    def script(self, name, body):
        (self.home / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.home / name).chmod(0o700)

    def become(self, system):
        platform = system if system in ("darwin", "win32") else "linux"
        python = SimpleNamespace(platform=platform, executable=str(self.home / "python"))
        self._monkeypatch.setattr(service, "sys", python)
        if system == "systemd":
            (self.home / "systemd").mkdir()
            self._monkeypatch.setenv("XDG_RUNTIME_DIR", str(self.home))

    def ran(self):
        return self._log.read_text()


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path / "user", monkeypatch)


SYSTEMS = pytest.mark.parametrize(
    ("system", "enabling", "starting", "removing"),
    [
        ("systemd", "--user enable hearth-", "--user start hearth-", "--user disable hearth-"),
        ("desktop", "", "python -P -m hearth serve --no-browser", ""),
        ("darwin", "", "launchctl bootstrap gui/", "launchctl bootout gui/"),
        ("win32", "pythonw.exe -P", "python -P -m hearth serve", "reg delete HKCU"),
    ],
)


@SYSTEMS
def test_install_and_uninstall(machine, system, enabling, starting, removing):
    machine.become(system)
    assert (service.uninstall(), service.status().installed, machine.ran()) == (False, False, "")

    assert service.install()
    wait_until(lambda: starting in machine.ran())
    file, so_far = Path(service.status().file), machine.ran()
    assert service.status().installed
    assert enabling in so_far
    assert str(Folders.of_user().data) in file.read_text()

    assert service.uninstall()
    assert removing in machine.ran().removeprefix(so_far)
    assert not file.exists()


@SYSTEMS
def test_a_running_server_is_neither_doubled_nor_stopped(
    machine, server, system, enabling, starting, removing
):
    machine.become(system)

    file = Path(server.api("PUT", "/api/service")["file"])
    assert str(server.state.port) in file.read_text()
    assert not server.api("DELETE", "/api/service")["installed"]

    assert enabling in machine.ran()
    assert not any(word in machine.ran() for word in (starting, " stop ", "bootout"))


def test_each_profile_has_a_service_of_its_own(machine, monkeypatch, tmp_path):
    machine.become("systemd")
    service.install()
    file = Path(service.status().file)
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path / "another"))
    assert not service.uninstall()
    assert file.exists()


def test_the_usual_port_is_left_to_the_settings(machine):
    machine.become("desktop")
    with sole_server(Folders.of_user()) as publish_port:
        publish_port(8642)
        assert not service.install()
    assert "--port" not in Path(service.status().file).read_text()


def test_a_passphrase_is_never_written(machine, monkeypatch):
    machine.become("systemd")
    monkeypatch.setenv("HEARTH_PASSPHRASE", "open sesame")
    with pytest.raises(HearthError, match="passphrase"):
        service.install()
    Profile.open().close()
    monkeypatch.delenv("HEARTH_PASSPHRASE")
    with pytest.raises(HearthError, match="passphrase"):
        service.install()
    assert (service.status().installed, machine.ran()) == (False, "")


def test_a_refusal_is_passed_on_and_leaves_no_file(machine):
    machine.become("systemd")
    machine.script("systemctl", "echo No bus >&2; exit 1")
    with pytest.raises(HearthError, match="failed: No bus"):
        service.install()
    assert not service.status().installed


@pytest.mark.skipif(not ANALYZE, reason="systemd-analyze is not installed")
def test_systemd_reads_the_unit_as_meant(tmp_path):
    unit = tmp_path / "hearth.service"
    unit.write_text(service_recipes.systemd(LAUNCH, tmp_path).content)
    command = [ANALYZE, "verify", "--man=no", unit]  # only reads the file
    done = subprocess.run(command, capture_output=True, env={"SYSTEMD_LOG_LEVEL": "debug"})
    assert done.returncode == 0
    assert f"Environment: HEARTH_HOME={AWKWARD}\n".encode() in done.stdout + done.stderr


def test_the_desktop_entry_escapes_twice(tmp_path):
    expected = r'Exec="env" "HEARTH_HOME=/a b/100%%/\\"\\$x\\"\\\\é" '
    assert expected in service_recipes.autostart(LAUNCH, tmp_path).content


def test_the_launch_agent_holds_command_and_folder(tmp_path):
    agent = plistlib.loads(service_recipes.launchd(LAUNCH, tmp_path, 501).content.encode())
    assert agent["ProgramArguments"] == [sys.executable, "-P", "-m", "hearth", "serve"]
    assert agent["EnvironmentVariables"] == {"HEARTH_HOME": AWKWARD}


def test_the_windows_script_runs_hearth_on_the_named_profile(tmp_path):
    folder = tmp_path / 'it\'s "é"'
    launch = service_recipes.Launch(
        "hearth", sys.executable, ("token",), {"HEARTH_HOME": str(folder)}
    )
    recipe = service_recipes.windows(launch, tmp_path)
    recipe.path.write_text(recipe.content, encoding="utf-8")
    subprocess.run([sys.executable, "-P", recipe.path], check=True)
    assert Folders.under(folder).database.exists()
