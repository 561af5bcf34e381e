"""Printing to the terminal.

The answer, or a line on what changed, goes to standard output. Remarks, such as that a list is
empty, go to standard error.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click

from hearth.errors import HearthError

# What a terminal would obey instead of showing, and the surrogates that UTF-8 cannot encode.
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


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
