"""Searching the user's own pages in the terminal."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from hearth.cli.opening import open_profile, visibility
from hearth.cli.options import count_option, json_option, sealed_option, time_option
from hearth.cli.output import echo, note, print_json, styled

if TYPE_CHECKING:
    from hearth.engines import TimeRange
    from hearth.text.vectors import Vectors

_SERVER_PAGE_SIZE = 50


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

    typed = " ".join(query)
    answer = _ask_server(count, q=typed, sealed=sealed, time_range=time_range or "")
    answer = answer or _search_here(typed, time_range, count, sealed)
    if as_json:
        print_json(answer)
    elif answer["results"]:
        show_pages(answer["results"], with_text=bool(query))
    else:
        note("No page that you have read matches.")


def show_pages(pages: Iterable[dict[str, Any]], *, with_text: bool = False) -> None:
    for page in pages:
        day = datetime.fromisoformat(page["visited_at"]).astimezone().date()
        echo(f"  {day}  {page['title']}  ", styled(page["url"], fg="cyan"))
        if with_text and page["content"]:
            echo(styled(f"{'':14}{page['content']}", dim=True))


def _ask_server(count: int, **fields: object) -> dict[str, Any] | None:
    from hearth.cli.server import RunningServer

    if count > _SERVER_PAGE_SIZE or (server := RunningServer.find()) is None:
        return None
    answer = server.get("/search", format="json", categories="history", **fields)
    return answer | {"results": answer["results"][:count]}


def _search_here(
    typed: str, within: "TimeRange | None", count: int, sealed: bool
) -> dict[str, Any]:
    import msgspec

    from hearth.history.finder import PageFinder, page_as_json
    from hearth.search.request import query_text
    from hearth.topics.model import ModelLoader

    profile, text = open_profile(), query_text(typed) if typed else ""
    models = ModelLoader(profile.config)

    def cosines(vector: "Vectors", page_ids: Sequence[int], nearest: int) -> dict[int, float]:
        from hearth.ranking.ranker import Ranker  # slow to import, and a listing needs none

        return Ranker(profile, models).cosines(vector, page_ids, nearest)

    finder = PageFinder(profile, models, cosines)
    found = finder.find(text, visibility(profile, asked=sealed), within=within, limit=count)
    return {"query": text, "results": msgspec.to_builtins(list(map(page_as_json, found.pages)))}
