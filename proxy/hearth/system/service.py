"""Starting Hearth at login, for this user and for the profile that the environment names."""

import hashlib
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hearth.config_file import ConfigFile
from hearth.drafts import write_whole
from hearth.errors import HearthError
from hearth.folders import Folders
from hearth.running import running_port
from hearth.store.keys import KeySource, key_source
from hearth.system import service_recipes
from hearth.system.service_recipes import Command, Launch, Recipe

# These variables locate the profile and the model. No others go into the service's file.
_CARRIED = (
    "HEARTH_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
    "HF_HOME",
    "HF_HUB_CACHE",
    "HF_ASSETS_CACHE",
)
_COMMAND_SECONDS = 30
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


@dataclass(frozen=True)
class ServiceStatus:
    manager: str
    file: str
    installed: bool
    port: int | None  # of the running server, whoever started it
    obstacle: str | None  # why it cannot be installed


def status() -> ServiceStatus:
    folders, known = Folders.of_user(), _recipes(_launch())
    recipe = next((recipe for recipe in known if recipe.path.exists()), known[0])
    return ServiceStatus(
        manager=recipe.manager,
        file=str(recipe.path),
        installed=recipe.path.exists(),
        port=running_port(folders),
        obstacle=_obstacle(folders),
    )


def install() -> bool:
    """Install the service, and start it unless a server is running. Returns whether it did."""
    folders = Folders.of_user()
    if obstacle := _obstacle(folders):
        raise HearthError(obstacle)
    port = running_port(folders)
    usual_port = ConfigFile(folders.config).read().network.port
    launch = _launch(None if port == usual_port else port)  # keep the port that browsers know
    recipe, *others = _recipes(launch)
    folders.create()
    _enable(recipe)
    for other in others:
        _remove(other)
    if port is None:
        _start(recipe, launch)
    return port is None


def uninstall(*, stop: bool = True) -> bool:
    """Stop and remove the service. Returns whether it was installed."""
    installed = [recipe for recipe in _recipes(_launch()) if recipe.path.exists()]
    for recipe in installed:
        if stop:
            _try(recipe.stop)
        _remove(recipe)
    return bool(installed)


def _obstacle(folders: Folders) -> str | None:
    if folders.database.exists():
        locked = key_source(folders.database) is KeySource.PASSPHRASE
    else:
        locked = bool(os.environ.get("HEARTH_PASSPHRASE"))
    if locked:
        return (
            "A profile with a passphrase cannot start unattended, as Hearth never writes the "
            "passphrase down; start it yourself, or run `hearth rekey --no-passphrase`."
        )
    if not all(map(str.isprintable, [sys.executable, *_launch().environment.values()])):
        return "One of Hearth's folders has a name that cannot be written into a service's file."
    return None


def _launch(port: int | None = None) -> Launch:
    folders = {
        name: str(Path(value).expanduser().absolute())
        for name in _CARRIED
        if (value := os.environ.get(name))
    }
    name = "hearth"
    if home := folders.get("HEARTH_HOME"):  # so that one profile never replaces another's service
        name += f"-{hashlib.sha256(os.fsencode(home)).hexdigest()[:8]}"
    arguments = ("serve", "--no-browser", *(("--port", str(port)) if port else ()))
    return Launch(name, sys.executable, arguments, folders)


def _recipes(launch: Launch) -> list[Recipe]:
    """Every way to start at login on this system, with the preferred one first."""
    if sys.platform == "win32":
        return [service_recipes.windows(launch, Folders.of_user().settings)]
    if sys.platform == "darwin":
        return [service_recipes.launchd(launch, Path.home(), os.getuid())]
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    both = [service_recipes.systemd(launch, config), service_recipes.autostart(launch, config)]
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    return both if runtime and Path(runtime, "systemd").is_dir() else both[::-1]


def _enable(recipe: Recipe) -> None:
    """If the manager refuses the file, remove it, so that the service does not look installed."""
    was_there = recipe.path.exists()
    recipe.path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(recipe.path, recipe.content.encode())
    try:
        for command in recipe.enable:
            _run(command)
    except HearthError:
        if not was_there:
            recipe.path.unlink()
        raise


def _remove(recipe: Recipe) -> None:
    if recipe.path.exists():
        for command in recipe.disable:
            _try(command)  # a failure is harmless, as the file goes next
        recipe.path.unlink()


def _start(recipe: Recipe, launch: Launch) -> None:
    if recipe.start:
        _try(recipe.stop)  # launchd will not load an agent that it still has
        _run(recipe.start)
        return
    subprocess.Popen(
        launch.command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=_NO_WINDOW,
    )


def _try(command: Command) -> None:
    if command:
        with suppress(HearthError):
            _run(command)


def _run(command: Command) -> None:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_COMMAND_SECONDS,
            creationflags=_NO_WINDOW,
        )
    except OSError as error:
        raise HearthError(f"{command[0]} cannot be run: {error.strerror}.") from None
    except subprocess.TimeoutExpired:
        raise HearthError(f"{command[0]} did not answer in {_COMMAND_SECONDS} seconds.") from None
    if done.returncode:
        said = " ".join(done.stderr.split()) or f"exit status {done.returncode}"
        raise HearthError(f"`{' '.join(command[:3])}` failed: {said}")
