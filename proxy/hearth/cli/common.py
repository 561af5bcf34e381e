"""What the commands share."""

import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

import click

from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.app import Hearth
    from hearth.profile import Profile

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")


def open_profile() -> "Profile":
    """The user's profile, closed when the command ends."""
    from hearth.profile import Profile

    profile = Profile.open()
    click.get_current_context().call_on_close(profile.close)
    return profile


def with_hearth(work: Callable[["Hearth"], Awaitable[T]]) -> T:
    """For commands that search or fetch."""
    import asyncio

    from hearth.app import Hearth

    async def run(profile: "Profile") -> T:
        async with Hearth(profile) as hearth:
            return await work(hearth)

    return asyncio.run(run(open_profile()))


def confirm(question: str, *, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise HearthError("There is no terminal to confirm in; add --yes.")
    click.confirm(question, abort=True, err=True)


def note(message: str) -> None:
    """A remark for the person, kept out of what a script reads."""
    click.echo(message, err=True)


def print_json(content: object) -> None:
    import msgspec

    click.echo(msgspec.json.encode(content))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False, highlight=False).print(table)
