"""Passphrases come from the environment or a prompt. An argument would show in the process list."""

import os
import sys
from contextlib import suppress

import click

from hearth.errors import HearthError
from hearth.folders import Folders


def ask(variable: str, prompt: str, *, is_new: bool = False) -> str:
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


def of_profile(folders: Folders) -> str | None:
    """None for a profile whose key is kept elsewhere."""
    from hearth.store.database import DamagedError
    from hearth.store.keys import KeySource, key_source

    with suppress(FileNotFoundError, DamagedError):
        if key_source(folders.database) is not KeySource.PASSPHRASE:
            return None
        return ask("HEARTH_PASSPHRASE", "The profile's passphrase")
    return os.environ.get("HEARTH_PASSPHRASE")  # for the profile that is about to be made
