"""One search in the terminal."""

import textwrap
from typing import TYPE_CHECKING, Any

import click

from hearth.cli.common import json_option, note, open_profile, print_json, with_hearth
from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.app import Hearth
    from hearth.search.outcome import Outcome
    from hearth.store.pages import Page

time_option = click.option(
    "--time", "time_range", type=click.Choice(["day", "week", "month", "year"]), help="How recent."
)
count_option = click.option(
    "--count", "-n", default=10, type=click.IntRange(1, 1000), help="How many to show."
)


@click.command()
@click.argument("query", nargs=-1, required=True)
@json_option
@count_option
@time_option
@click.option("--engine", "engines", help="Which of your engines to ask.")
@click.option("--images", "categories", flag_value="images", default="general", help="Find images.")
@click.option("--language", help="Such as en or en-GB.")
@click.option("--safe", "safesearch", type=click.IntRange(0, 2), help="From 0, off, to 2, strict.")
@click.option("--page", "pageno", default=1, help="Which fifty.")
@click.option("--private", is_flag=True, help="Neither personalised, hinted nor recorded.")
@click.option("--only", metavar="TOPIC", help="Search as this interest.")
@click.option("--without", metavar="TOPIC", help="Search without this interest.")
def search(query: tuple[str, ...], as_json: bool, count: int, **options: Any) -> None:
    """Search the web, in your order."""
    from hearth.learning.intake import record_search
    from hearth.search.bangs import redirect_for
    from hearth.search.parameters import Parameters

    async def run(hearth: "Hearth") -> None:
        request = Parameters(" ".join(query), **options).request(hearth.profile)
        if target := redirect_for(hearth.profile.db, request.query.text):
            return print_json({"redirect": target}) if as_json else click.echo(target)
        outcome = await hearth.searcher.search(request)
        if problem := hearth.profile.reader_problem:
            note(f"{problem} Ranked by terms and heat.")
        print_json(outcome.as_json()) if as_json else _show(outcome, count)
        if outcome.failure and not outcome.hits:
            raise HearthError(f"{outcome.source.label}: {outcome.failure}")
        if not request.private:
            record_search(hearth.profile, request.query.text)
        return None

    with_hearth(run)


@click.command()
@click.argument("query", nargs=-1, required=True)
@json_option
@count_option
@time_option
@click.option("--sealed", is_flag=True, help="Show pages on sealed subjects too.")
def history(
    query: tuple[str, ...], as_json: bool, count: int, time_range: Any, sealed: bool
) -> None:
    """Search the pages that you have read. Nothing is sent."""
    from hearth.search import local
    from hearth.search.outcome import page_as_json
    from hearth.search.request import query_text

    profile, text = open_profile(), query_text(" ".join(query))
    sealed = sealed or local.is_sealed_query(profile, text)
    pages = local.own_pages(profile, text, with_sealed=sealed, within=time_range, limit=count)
    if as_json:
        print_json({"query": text, "results": [page_as_json(page) for page in pages]})
    else:
        click.echo("\n".join(map(_own_page, pages)) or "No page that you have read matches.")


def _show(outcome: "Outcome", count: int) -> None:
    sent = " and ".join(f"“{text}”" for text in outcome.sent)
    withheld = outcome.disclosure.withheld
    click.secho(f"Sent to {outcome.source.label}: {sent or 'nothing'}.", dim=True)
    if withheld:
        click.secho(f"No hint: {withheld}.", dim=True)
    if outcome.sidelines.history:
        click.secho("\nFrom your history", bold=True)
        click.echo("\n".join(map(_own_page, outcome.sidelines.history)))
    for hit in outcome.hits[:count]:
        moved = hit.engine_rank - hit.rank
        arrow = f"  {'↑' if moved > 0 else '↓'}{abs(moved)}" if moved else ""
        click.echo(f"\n{hit.rank:>2}. {click.style(hit.result.title, bold=True)}{arrow}")
        click.secho(f"    {hit.result.image or hit.result.url}", fg="cyan")
        for line in textwrap.wrap(hit.result.content, 92, max_lines=2, placeholder=" …"):
            click.echo(f"    {line}")
        for reason in hit.why:
            click.secho(f"    {reason}", fg="yellow")
        if hit.opinion and hit.opinion.note:
            click.secho(f"    Your note: {hit.opinion.note}", fg="yellow")
    if not outcome.hits and not outcome.failure:
        click.echo("\nNo results.")


def _own_page(page: "Page") -> str:
    from hearth.visit import moment

    return f"  {moment(page.last_at).date()}  {page.title}  {click.style(page.url, fg='cyan')}"


commands = [search, history]
