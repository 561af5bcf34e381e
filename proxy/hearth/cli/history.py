"""Searching the user's own pages in the terminal."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from hearth.cli.common import (
    count_option,
    echo,
    json_option,
    note,
    open_hearth,
    print_json,
    sealed_option,
    styled,
    time_option,
)

if TYPE_CHECKING:
    from hearth.engines import TimeRange


@click.command()
@click.argument("query", nargs=-1)
@time_option
@count_option(10)
@sealed_option
@json_option
def history(
    query: tuple[str, ...], time_range: "TimeRange | None", count: int, sealed: bool, as_json: bool
) -> None:
    """Search the pages that you have read. Nothing is sent.

    Without a QUERY, lists the latest. Put a query with operators in quotes:
    'lentil -bacon site:example.org after:2026-03'.
    """
    import msgspec

    from hearth.history.finder import page_as_json
    from hearth.search.request import query_text

    hearth, text = open_hearth(), query_text(" ".join(query)) if query else ""
    visibility = hearth.visibility(asked=sealed)
    found = hearth.finder.find(text, visibility, within=time_range, limit=count)
    pages = msgspec.to_builtins([page_as_json(page) for page in found.pages])
    if as_json:
        print_json({"query": text, "results": pages})
    elif pages:
        show_pages(pages, with_text=not found.is_by_day)
    else:
        note("No page that you have read matches.")


def show_pages(pages: Iterable[dict[str, Any]], *, with_text: bool = False) -> None:
    for page in pages:
        day = datetime.fromisoformat(page["visited_at"]).astimezone().date()
        echo(f"  {day}  {page['title']}  ", styled(page["url"], fg="cyan"))
        if with_text and page["content"]:
            echo(styled(f"{'':14}{page['content']}", dim=True))
