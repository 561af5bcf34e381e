"""How each system starts a program at login: one file, and the commands that go with it."""

import plistlib
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str]

_RUN_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"


@dataclass(frozen=True)
class Launch:
    """The command and environment that start Hearth."""

    name: str
    python: str
    arguments: tuple[str, ...]
    environment: Mapping[str, str]

    @property
    def command(self) -> list[str]:
        # -P: a folder called hearth in the working directory must not be taken for the package.
        return [self.python, "-P", "-m", "hearth", *self.arguments]


@dataclass(frozen=True)
class Recipe:
    manager: str
    path: Path
    content: str
    enable: Sequence[Command] = ()
    disable: Sequence[Command] = ()
    start: Command = ()  # none where the system only starts things at login
    stop: Command = ()


def systemd(launch: Launch, config: Path) -> Recipe:
    unit = f"{launch.name}.service"
    program, *arguments = map(_unit_word, launch.command)
    lines = [
        "[Unit]",
        "Description=Hearth, private personal search",
        "StartLimitIntervalSec=900",
        "StartLimitBurst=30",
        "",
        "[Service]",
        f"ExecStart={program} {' '.join(arguments)}",
        *(f"Environment={_unit_word(pair)}" for pair in _assignments(launch)),
        "Restart=on-failure",
        "RestartSec=10",  # at login, the keyring may still be locked
        "UMask=0077",
        "NoNewPrivileges=yes",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    systemctl = ("systemctl", "--user")
    return Recipe(
        "systemd",
        config / "systemd" / "user" / unit,
        _text(lines),
        enable=[(*systemctl, "daemon-reload"), (*systemctl, "enable", unit)],
        disable=[(*systemctl, "disable", unit)],
        start=(*systemctl, "start", unit),
        stop=(*systemctl, "stop", unit),
    )


def autostart(launch: Launch, config: Path) -> Recipe:
    words = map(_desktop_word, ["env", *_assignments(launch), *launch.command])
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Hearth",
        "Comment=Private personal search",
        f"Exec={' '.join(words)}",
        "Terminal=false",
    ]
    return Recipe("XDG autostart", config / "autostart" / f"{launch.name}.desktop", _text(lines))


def launchd(launch: Launch, home: Path, user_id: int) -> Recipe:
    label = f"local.{launch.name}"
    path = home / "Library" / "LaunchAgents" / f"{label}.plist"
    agent = {
        "Label": label,
        "ProgramArguments": launch.command,
        "EnvironmentVariables": dict(launch.environment),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "Umask": 0o077,
    }
    return Recipe(
        "launchd",
        path,
        plistlib.dumps(agent).decode(),
        start=("launchctl", "bootstrap", f"gui/{user_id}", str(path)),
        stop=("launchctl", "bootout", f"gui/{user_id}/{label}"),
    )


def windows(launch: Launch, settings: Path) -> Recipe:
    """The Run key cannot hold variables or a long command, so it points to a script."""
    script = settings / f"{launch.name}-at-login.pyw"
    lines = [
        "import os, sys",
        f"os.environ.update({dict(launch.environment)!r})",
        f"sys.argv[1:] = {list(launch.arguments)!r}",
        "sys.stdout = sys.stderr = open(os.devnull, 'w', encoding='utf-8')  # there is no console",
        "from hearth.cli import main",
        "main()",
    ]
    windowless = Path(launch.python).with_name("pythonw.exe")
    line = subprocess.list2cmdline([windowless, "-P", script])
    return Recipe(
        "Windows startup",
        script,
        _text(lines),
        enable=[("reg", "add", _RUN_KEY, "/v", launch.name, "/t", "REG_SZ", "/d", line, "/f")],
        disable=[("reg", "delete", _RUN_KEY, "/v", launch.name, "/f")],
    )


def _assignments(launch: Launch) -> list[str]:
    return [f"{name}={value}" for name, value in launch.environment.items()]


def _unit_word(word: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _desktop_word(word: str) -> str:
    """Escaped once as an argument, and once more as a string of the file."""
    argument = re.sub(r'["`$\\]', r"\\\g<0>", word)
    return '"' + argument.replace("\\", "\\\\").replace("%", "%%") + '"'


def _text(lines: list[str]) -> str:
    return "\n".join([*lines, ""])
