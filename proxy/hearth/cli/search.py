"""Searching in the terminal."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from hearth.cli.opening import with_hearth
from hearth.cli.options import count_option, json_option, query_argument, time_option
from hearth.cli.output import echo, note, print_json
from hearth.cli.results import Json, show_images, show_results
from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.app import Hearth
    from hearth.search.outcome import Outcome

_SEARCH_OPTIONS = (
    time_option,
    click.option("--engine", "engines", help="Ask only this one of your engines."),
    click.option("--language", help="The language of the results, such as en or en-GB."),
    click.option(
        "--safe", "safesearch", type=click.IntRange(0, 2), help="Safe search: 0 is off, 2 strict."
    ),
    click.option("--page", "pageno", default=1, help="Which page of results, from 1 to 5."),
    click.option("--private", is_flag=True, help="Do not personalise, send a hint or record."),
    click.option("--only", metavar="TOPIC", help="Rank as if this were your only interest."),
    click.option("--without", metavar="TOPIC", help="Rank as if you had no interest in this."),
    click.option("--no-server", is_flag=True, help="Do not hand the search to a running server."),
    count_option(10),
    json_option,
)


def _search_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the shared options. Those that describe the search have the names of `Parameters`."""
    for option in reversed(_SEARCH_OPTIONS):
        command = option(command)
    return command


@click.command()
@query_argument
@click.option(
    "--category",
    "categories",
    type=click.Choice(["news", "videos"]),
    help="Search for these in place of web pages.",
)
@_search_options
def search(query: str, **options: Any) -> None:
    """Search the web, with the results ranked for you."""
    _search({}, q=query, **options)


@click.command()
@query_argument
@click.option("--like", metavar="IMAGE", help="Like the image at this address.")
@click.option("--dislike", metavar="IMAGE", help="Dislike the image at this address.")
@click.option("--clear", metavar="IMAGE", help="Take back a like or dislike of this image.")
@click.option("--more-like", metavar="IMAGE", help="Put images like this one first.")
@_search_options
def images(query: str, more_like: str | None, **options: Any) -> None:
    """Search for images, and like or dislike them."""
    named = {1: options.pop("like"), -1: options.pop("dislike"), 0: options.pop("clear")}
    verdicts = {image: verdict for verdict, image in named.items() if image}
    if verdicts and options["private"]:
        raise click.UsageError("A private search records nothing, so it takes no like or dislike.")
    _search(verdicts, q=query, categories="images", like=more_like, **options)


def _search(
    verdicts: Mapping[str, int], *, count: int, as_json: bool, no_server: bool, **options: Any
) -> None:
    fields = {name: value for name, value in options.items() if value is not None}
    # Only a search in this process can check that a named image is among the results.
    names_images = verdicts or "like" in fields
    answer = None if no_server or names_images else _ask_server(fields)
    answer = answer or with_hearth(partial(_search_here, fields, verdicts))
    if as_json:
        print_json(answer)
    elif "redirect" in answer:
        echo(answer["redirect"])
    else:
        (show_images if fields.get("categories") == "images" else show_results)(answer, count)
    if "redirect" not in answer:
        _report_problems(answer, as_json=as_json)


def _ask_server(fields: Json) -> Json | None:
    from hearth.cli.server import RunningServer

    if (server := RunningServer.find()) is None:
        return None
    if "engines" in fields:  # the server would pass over a name that it does not know
        known = [engine["name"] for engine in server.get("/config")["engines"]]
        if fields["engines"] not in known:
            return None
    answer = server.get("/search", format="json", **fields)
    if _is_to_be_recorded(fields, answer):
        server.post("/api/searches", query=answer["query"])
    return answer


async def _search_here(fields: Json, verdicts: Mapping[str, int], hearth: "Hearth") -> Json:
    from asyncio import to_thread

    import msgspec

    from hearth.learning.intake import record_search
    from hearth.rules.bangs import redirect_for
    from hearth.search.parameters import Parameters

    request = Parameters(**fields).request(hearth.profile)
    if target := redirect_for(hearth.profile.db, request.query.text):
        return {"redirect": target}
    await to_thread(hearth.models.fetch)
    outcome = await hearth.searcher.search(request)
    if outcome.hits or not outcome.failure:
        outcome = await _judged(hearth, outcome, verdicts)
    answer: Json = msgspec.to_builtins(outcome.as_json() | {"model_problem": hearth.models.problem})
    if _is_to_be_recorded(fields, answer):
        record_search(hearth.profile, request.query.text)
        hearth.note_shown(outcome)
        hearth.result_sites.save()
    return answer


async def _judged(hearth: "Hearth", outcome: "Outcome", verdicts: Mapping[str, int]) -> "Outcome":
    """Record the likes and dislikes, and rank again. The engine is not asked again."""
    from hearth.recommend.images import judge

    request, found = outcome.request, {hit.result.image: hit.result for hit in outcome.hits}
    if not {request.like, *verdicts} <= {None, *found}:
        raise HearthError("That image is not among the results of this search.")
    for image, verdict in verdicts.items():
        judge(hearth.profile.db, found[image], request.query.text, verdict)
    return await hearth.searcher.search(request) if verdicts else outcome


def _is_to_be_recorded(fields: Json, answer: Json) -> bool:
    return not (fields["private"] or "redirect" in answer or _has_failed(answer))


def _has_failed(answer: Json) -> bool:
    return bool(answer["problem"]) and not answer["results"]


def _report_problems(answer: Json, *, as_json: bool) -> None:
    if problem := answer["model_problem"]:
        note(f"{problem} Results are ranked by their words and your usual sites.")
    problems = [f"{one['label']}: {one['problem']}" for one in answer["asked"] if one["problem"]]
    if _has_failed(answer):
        raise HearthError(" ".join(problems))
    for problem in problems:
        note(problem)
    if not (answer["results"] or as_json):
        note("No results.")
