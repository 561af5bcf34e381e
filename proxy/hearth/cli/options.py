"""The options and arguments that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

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
