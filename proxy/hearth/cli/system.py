"""Hearth on this machine: starting at login, shell completion, and checking that all works."""

from typing import TYPE_CHECKING

import click

from hearth.cli.opening import with_hearth
from hearth.cli.options import json_option
from hearth.cli.output import echo, note, print_json, styled
from hearth.errors import HearthError
from hearth.folders import Folders

if TYPE_CHECKING:
    from hearth.system.doctor import Check

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.group("service")
def service_group() -> None:
    """Start Hearth when you log in."""


@service_group.command()
def install() -> None:
    """Start Hearth at every login, and now unless it is running."""
    from hearth.system import service

    started = service.install()
    now = service.status()
    echo(f"Hearth starts at login, through {now.manager}: {now.file}")
    note("It is starting now." if started else "It is running already, and was left alone.")


@service_group.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether Hearth starts at login, and whether it is running."""
    from hearth.system import service

    now = service.status()
    if as_json:
        print_json(now)
        return
    if now.installed:
        echo(f"Hearth starts at login, through {now.manager}: {now.file}")
    else:
        echo("Hearth does not start at login.")
    echo(f"It is running on port {now.port}." if now.port else "It is not running.")
    if now.obstacle:
        note(now.obstacle)


@service_group.command()
def uninstall() -> None:
    """Stop starting Hearth at login. Your profile stays."""
    from hearth.system import service

    removed = service.uninstall()
    echo(f"Hearth {'no longer starts' if removed else 'was not set to start'} at login.")
    if port := service.status().port:
        note(f"It is still running on port {port}.")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in your shell.

    \b
    bash, in ~/.bashrc:    eval "$(hearth completion bash)"
    zsh, in ~/.zshrc:      eval "$(hearth completion zsh)"
    fish, in config.fish:  hearth completion fish | source
    """
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    script = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    echo(script(context.find_root().command, {}, "hearth", "_HEARTH_COMPLETE").source())


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the setup, and try each engine with one fixed query."""
    checks = _examine()
    if as_json:
        print_json({"checks": checks})
    else:
        for check in checks:
            state = styled(f"{check.state:<8}", fg=_COLOURS[check.state])
            echo(state, f" {check.name:<13} {check.detail}")
    if failed := [check.name for check in checks if check.state == "failed"]:
        raise HearthError(f"Failed: {', '.join(failed)}.")


def _examine() -> "list[Check]":
    from hearth.errors import LockedError, StorageError
    from hearth.system.doctor import Check, check_settings, examine

    try:
        return with_hearth(lambda hearth: examine(hearth.profile, hearth.sources))
    except (LockedError, StorageError) as error:
        part = "Key storage" if isinstance(error, LockedError) else "Database"
        return [check_settings(Folders.of_user()), Check(part, "failed", str(error))]
