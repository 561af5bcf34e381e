"""What the commands share.

The answer, or a line on what changed, goes to standard output. Remarks, such as that a list is
empty, go to standard error. Whatever lists things takes --json.
"""

import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click

from hearth.cli import passphrases
from hearth.errors import HearthError
from hearth.folders import Folders

if TYPE_CHECKING:
    from hearth.app import Hearth
    from hearth.privacy.visibility import Visibility
    from hearth.profile import Profile

T = TypeVar("T")

# What a terminal would obey instead of showing, and the surrogates that UTF-8 cannot encode.
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
sealed_option = click.option("--sealed", is_flag=True, help="Show sealed subjects too.")
time_option = click.option(
    "--time",
    "time_range",
    type=click.Choice(["day", "week", "month", "year"]),
    help="Only results from the past day, week, month or year.",
)
query_argument = click.argument(
    "query", nargs=-1, required=True, callback=lambda _context, _argument, words: " ".join(words)
)


def count_option(default: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    counts = click.IntRange(1, 1_000_000)
    return click.option("--count", "-n", type=counts, default=default, help="How many to show.")


def listing_group(listing: Callable[..., None]) -> click.Group:
    """A command group that runs `listing` when it is given no subcommand."""

    @wraps(listing)
    def run(**options: Any) -> None:
        if click.get_current_context().invoked_subcommand is None:
            listing(**options)

    return click.group(invoke_without_command=True)(run)


def open_profile() -> "Profile":
    """The user's profile, closed when the command ends."""
    from hearth.profile import Profile

    folders = Folders.of_user()
    profile = Profile.open(folders, passphrases.of_profile(folders) if sys.stdin.isatty() else None)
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


def confirm(question: str, *, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise HearthError("There is no terminal to confirm in; add --yes.")
    click.confirm(printable(question), abort=True, err=True)


def printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)


class _Styled(str):
    """Text whose only escape codes are the ones that `styled` put there."""


def styled(text: str, **style: Any) -> str:
    """A part for `echo`, in a style of `click.style`. Pass it on its own, not within a string."""
    return _Styled(click.style(printable(text), **style))  # noqa: TID251


def echo(*parts: str, err: bool = False) -> None:
    """Print a line. All output comes here, so no title or file name can control the terminal."""
    line = "".join(part if isinstance(part, _Styled) else printable(part) for part in parts)
    click.echo(line, err=err)  # noqa: TID251


def note(message: str) -> None:
    """A remark for the person, kept out of what a script reads."""
    echo(message, err=True)


def print_json(content: object) -> None:
    import msgspec

    # JSON itself escapes only the controls below 0x20.
    text = msgspec.json.encode(content).decode()
    echo(_CONTROL_CHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def print_listing(headings: Sequence[str], rows: Sequence[Sequence[object]], if_empty: str) -> None:
    if rows:
        print_table(headings, rows)
    else:
        note(if_empty)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*("" if cell is None else printable(str(cell)) for cell in row))
    Console(markup=False, emoji=False, highlight=False).print(table)
