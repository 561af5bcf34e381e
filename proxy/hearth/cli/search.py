"""Searching in the terminal."""

import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from hearth.cli.common import (
    count_option,
    echo,
    json_option,
    note,
    print_json,
    query_argument,
    styled,
    time_option,
    with_hearth,
)
from hearth.cli.history import show_pages
from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.app import Hearth
    from hearth.search.outcome import Outcome
    from hearth.search.parameters import Parameters

_ENGINE_OPTIONS = (
    time_option,
    click.option("--engine", "engines", help="Which of your engines to ask."),
    click.option("--language", help="Such as en or en-GB."),
    click.option("--safe", "safesearch", type=click.IntRange(0, 2), help="0 is off, 2 strict."),
    click.option("--page", "pageno", default=1, help="Which fifty."),
    click.option("--private", is_flag=True, help="Neither personalised, hinted nor recorded."),
    click.option("--only", metavar="TOPIC", help="Search as this interest."),
    click.option("--without", metavar="TOPIC", help="Search without this interest."),
)


def _engine_options(command: Callable[..., None]) -> Callable[..., None]:
    """Each is named as in `Parameters`."""
    for option in reversed(_ENGINE_OPTIONS):
        command = option(command)
    return command


@click.command()
@query_argument
@_engine_options
@count_option(10)
@json_option
def search(query: str, count: int, as_json: bool, **options: Any) -> None:
    """Search the web, in your order."""
    from hearth.search.parameters import Parameters

    with_hearth(partial(_search, Parameters(query, **options), {}, count, as_json))


@click.command()
@query_argument
@click.option("--like", metavar="IMAGE", help="Like the image at this address.")
@click.option("--dislike", metavar="IMAGE", help="Dislike it.")
@click.option("--clear", metavar="IMAGE", help="Take a like or dislike back.")
@click.option("--more-like", metavar="IMAGE", help="Show images like it.")
@_engine_options
@count_option(10)
@json_option
def images(query: str, more_like: str | None, count: int, as_json: bool, **options: Any) -> None:
    """Search for images in your order, and like or dislike them."""
    from hearth.search.parameters import Parameters

    named = {1: options.pop("like"), -1: options.pop("dislike"), 0: options.pop("clear")}
    verdicts = {image: verdict for verdict, image in named.items() if image}
    if verdicts and options["private"]:
        raise click.UsageError("A private search records nothing, so it takes no like or dislike.")
    parameters = Parameters(query, categories="images", like=more_like, **options)
    with_hearth(partial(_search, parameters, verdicts, count, as_json))


async def _search(
    parameters: "Parameters",
    verdicts: Mapping[str, int],
    count: int,
    as_json: bool,
    hearth: "Hearth",
) -> None:
    from asyncio import to_thread

    from hearth.learning.intake import record_search
    from hearth.rules.bangs import redirect_for

    request = parameters.request(hearth.profile)
    if target := redirect_for(hearth.profile.db, request.query.text):
        if as_json:
            print_json({"redirect": target})
        else:
            echo(target)
        return
    await to_thread(hearth.models.fetch)
    outcome = await hearth.searcher.search(request)
    if outcome.hits or not outcome.failure:
        outcome = await _judged(hearth, outcome, verdicts)
    if problem := hearth.models.problem:
        note(f"{problem} Ranked by terms and heat.")
    if as_json:
        print_json(outcome.as_json())
    elif request.query.category == "images":
        _show_images(outcome, count)
    else:
        _show(outcome, count)
    if outcome.failure and not outcome.hits:
        raise HearthError(f"{outcome.source.label}: {outcome.failure}")
    if not (outcome.hits or as_json):
        note("No results.")
    if not request.private:
        record_search(hearth.profile, request.query.text)


async def _judged(hearth: "Hearth", outcome: "Outcome", verdicts: Mapping[str, int]) -> "Outcome":
    """The order once the verdicts are recorded. The engine is not asked again."""
    from hearth.recommend.images import judge

    request, found = outcome.request, {hit.result.image: hit.result for hit in outcome.hits}
    if not {request.like, *verdicts} <= {None, *found}:
        raise HearthError("That image is not among the results of this search.")
    for image, verdict in verdicts.items():
        judge(hearth.profile.db, found[image], request.query.text, verdict)
    return await hearth.searcher.search(request) if verdicts else outcome


def _show_images(outcome: "Outcome", count: int) -> None:
    for hit in outcome.hits[:count]:
        echo("\n  ".join([hit.result.title, hit.result.image or hit.result.url, *hit.why]))
    _show_sent(outcome)


def _show_sent(outcome: "Outcome") -> None:
    sent = " and ".join(f"“{text}”" for text in outcome.sent)
    echo(styled(f"Sent to {outcome.source.label}: {sent or 'nothing'}.", dim=True))
    if withheld := outcome.disclosure.withheld:
        echo(styled(f"No hint: {withheld}.", dim=True))


def _show(outcome: "Outcome", count: int) -> None:
    _show_sent(outcome)
    if outcome.local_results.history:
        echo(styled("\nFrom your history", bold=True))
        show_pages(outcome.local_results.history)
    for hit in outcome.hits[:count]:
        moved = hit.engine_rank - hit.rank
        arrow = f"  {'↑' if moved > 0 else '↓'}{abs(moved)}" if moved else ""
        echo(f"\n{hit.rank:>2}. ", styled(hit.result.title, bold=True), arrow)
        echo(styled(f"    {hit.result.url}", fg="cyan"))
        for line in textwrap.wrap(hit.result.content, 92, max_lines=2, placeholder=" …"):
            echo(f"    {line}")
        for reason in hit.why:
            echo(styled(f"    {reason}", fg="yellow"))
        if hit.opinion and hit.opinion.note:
            echo(styled(f"    Your note: {hit.opinion.note}", fg="yellow"))
