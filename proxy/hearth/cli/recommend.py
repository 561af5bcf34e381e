"""Recommendations in the terminal."""

from typing import TYPE_CHECKING, Literal

import click

from hearth.cli.circles import circle, sealed_option
from hearth.cli.common import json_option, note, open_profile, print_json, print_table, with_hearth
from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.app import Hearth
    from hearth.profile import Profile
    from hearth.recommend.advisor import Advisor

VERDICTS = {"like": 1, "dislike": -1, "clear": 0}
IMAGES_SHOWN = 10


@click.command()
@click.argument("query", nargs=-1, required=True)
@json_option
@sealed_option
def related(query: tuple[str, ...], as_json: bool, sealed: bool) -> None:
    """Suggest past searches that are related to this one."""
    from hearth.search.local import is_sealed_query
    from hearth.search.request import query_text

    profile, text = open_profile(), query_text(" ".join(query))
    advisor = _advisor(profile)
    advisor.maintain()
    found = advisor.related_queries(text, with_sealed=sealed or is_sealed_query(profile, text))
    if as_json:
        print_json({"queries": [one._asdict() for one in found]})
    elif found:
        print_table(["Search", "Why"], found)
    else:
        note("None of your past searches is related.")


@click.command()
@click.argument("site")
@json_option
def similar(site: str, as_json: bool) -> None:
    """Show sites like this one."""
    from hearth.text.urls import parse_site

    profile = open_profile()
    found = _advisor(profile).similar_sites(parse_site(site))
    if as_json:
        print_json({"sites": found})
    elif found:
        print_table(["Site", "Why"], [(one.site, one.why) for one in found])
    else:
        note("Nothing that you have read goes with that site.")


@click.command()
@click.option("--surprise", type=click.FloatRange(0, 1), help="From 0, familiar, to 1, surprising.")
@json_option
@sealed_option
def discover(surprise: float | None, as_json: bool, sealed: bool) -> None:
    """Recommend sites that you have never visited."""
    from hearth.recommend.discovery import USUAL_SURPRISE

    profile, surprise = open_profile(), USUAL_SURPRISE if surprise is None else surprise
    finds = _advisor(profile).discover(surprise, with_sealed=sealed)
    if as_json:
        return print_json({"sites": finds})
    for find in finds:
        predicted = f"  (you might rate it {find.predicted:.1f})" if find.predicted else ""
        notes = [f"“{remark.note}” – {remark.circle}" for remark in find.notes if remark.note]
        click.echo("\n  ".join([click.style(find.site, bold=True) + predicted, *find.why, *notes]))
    return None if finds else note("Nothing yet: read with the extension on, or follow a circle.")


@click.group(invoke_without_command=True)
@json_option
@sealed_option
@click.pass_context
def dismiss(context: click.Context, as_json: bool, sealed: bool) -> None:
    """Stop recommending a site or a search. Alone, lists what was dismissed."""
    from hearth.recommend.dismissals import dismissed

    if context.invoked_subcommand is None:
        found = dismissed(open_profile(), with_sealed=sealed)
        if as_json:
            print_json({"dismissals": [{"kind": kind, "name": name} for kind, name in found]})
        else:
            print_table(["Kind", "Name"], found)


def _dismissal(kind: Literal["query", "site"]) -> click.Command:
    @click.command(kind, help=f"Stop recommending this {kind}.")
    @click.argument("name", nargs=-1, required=True)
    @click.option("--undo", is_flag=True, help="Recommend it again.")
    def command(name: tuple[str, ...], undo: bool) -> None:
        from hearth.recommend.dismissals import set_dismissed

        set_dismissed(open_profile().db, kind, " ".join(name), dismissed=not undo)

    return command


dismiss.add_command(_dismissal("site"))
dismiss.add_command(_dismissal("query"))


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--like", metavar="IMAGE", help="Like the image at this address.")
@click.option("--dislike", metavar="IMAGE", help="Dislike it.")
@click.option("--clear", metavar="IMAGE", help="Take a like or dislike back.")
@click.option("--more-like", metavar="IMAGE", help="Show images like it.")
@json_option
def images(query: tuple[str, ...], more_like: str | None, as_json: bool, **named: str) -> None:
    """Search for images in your order, and like or dislike them."""
    from hearth.recommend.images import judge
    from hearth.search.parameters import Parameters

    async def run(hearth: "Hearth") -> None:
        parameters = Parameters(" ".join(query), categories="images", like=more_like)
        request = parameters.request(hearth.profile)
        outcome = await hearth.searcher.search(request)
        if outcome.failure and not outcome.hits:
            raise HearthError(f"{outcome.source.label}: {outcome.failure}")
        found = {hit.result.image: hit.result for hit in outcome.hits}
        if not {more_like, *named.values()} <= {None, *found}:
            raise HearthError("That image is not among the results of this search.")
        for option, image in named.items():
            if image:
                judge(hearth.profile.db, found[image], request.query.text, VERDICTS[option])
        outcome = await hearth.searcher.search(request)  # the engine is not asked again
        if as_json:
            return print_json(outcome.as_json())
        for hit in outcome.hits[:IMAGES_SHOWN]:
            click.echo("\n  ".join([hit.result.title, hit.result.image or "", *hit.why]))
        return None

    with_hearth(run)


@click.command()
@click.option("--tuning/--no-tuning", default=None, help="Let your choices tune the strength.")
@json_option
def insights(tuning: bool | None, as_json: bool) -> None:
    """Compare where your chosen results stood in Hearth's order and in the engine's."""
    from hearth.recommend import feedback

    db = open_profile().db
    if tuning is not None:
        feedback.TUNING.set(db, tuning)
    found = feedback.insights(db)
    if as_json:
        return print_json(found)
    if found.weeks:
        rows = [(w.start, w.choices, f"{w.hearth:.1f}", f"{w.engine:.1f}") for w in found.weeks]
        print_table(["Week of", "Choices", "Mean rank in Hearth", "In the engine"], rows)
        click.echo("Position itself draws clicks, so this flatters the order that you were shown.")
    return click.echo(f"Strength {found.strength:.2f}. {found.why}")


def _advisor(profile: "Profile") -> "Advisor":
    from hearth.recommend.advisor import Advisor

    return Advisor(profile)


commands = [related, similar, discover, dismiss, images, insights, circle]
