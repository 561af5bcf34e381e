"""Opening the user's profile for a command, and asking for its passphrase."""

import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

import click

from hearth.cli.output import note
from hearth.errors import HearthError
from hearth.folders import Folders

if TYPE_CHECKING:
    from hearth.app import Hearth
    from hearth.privacy.visibility import Visibility
    from hearth.profile import Profile

T = TypeVar("T")


def open_profile() -> "Profile":
    """The user's profile, closed when the command ends."""
    from hearth.profile import Profile

    folders = Folders.of_user()
    profile = Profile.open(folders, passphrase_of(folders) if sys.stdin.isatty() else None)
    click.get_current_context().call_on_close(profile.close)
    return profile


def open_hearth() -> "Hearth":
    """For commands that read the profile through the ranker or the recommenders."""
    from hearth.app import Hearth

    return Hearth(open_profile())


def visibility(profile: "Profile", *, asked: bool) -> "Visibility":
    """What may be shown, for commands that are too quick to load the whole app."""
    from hearth.privacy.visibility import Visibility
    from hearth.topics.model import ModelLoader

    return Visibility(profile.policy(), ModelLoader(profile.config), shows_sealed=asked)


def with_hearth(work: Callable[["Hearth"], Awaitable[T]]) -> T:
    """For commands that search or fetch."""
    import asyncio

    from hearth.app import Hearth

    async def run(profile: "Profile") -> T:
        async with Hearth(profile) as hearth:
            return await work(hearth)

    return asyncio.run(run(open_profile()))


def learn_pending(profile: "Profile") -> None:
    """Learn what is waiting, unless a running server will."""
    from hearth.running import running_port
    from hearth.store import history

    if (pending := history.pending(profile.db)) and not running_port(profile.folders):
        from hearth.cli.progress import learn, progress_bars

        note(f"Still to learn: {pending:,}. Ctrl+C leaves that for the next start.")
        with progress_bars() as bars:
            learn(profile, bars)


def ask_passphrase(variable: str, prompt: str, *, is_new: bool = False) -> str:
    """From the environment variable or a prompt. An argument would show in the process list."""
    from hearth.store.keys import require_length

    passphrase = os.environ.get(variable)
    if not passphrase:
        if not sys.stdin.isatty():
            raise HearthError(f"There is no terminal to ask for a passphrase in; set {variable}.")
        prompt += " (at least 8 characters)" * is_new
        passphrase = str(
            click.prompt(prompt, hide_input=True, confirmation_prompt=is_new, err=True)
        )
    return require_length(passphrase) if is_new else passphrase


def passphrase_of(folders: Folders) -> str | None:
    """None for a profile whose key is kept elsewhere."""
    from hearth.store.database import DamagedError
    from hearth.store.keys import KeySource, key_source

    with suppress(FileNotFoundError, DamagedError):
        if key_source(folders.database) is not KeySource.PASSPHRASE:
            return None
        return ask_passphrase("HEARTH_PASSPHRASE", "The profile's passphrase")
    return os.environ.get("HEARTH_PASSPHRASE")  # for the profile that is about to be made
