"""Recommendations in the terminal."""

from typing import TYPE_CHECKING

import click

from hearth.cli.opening import learn_pending, open_hearth, open_profile, visibility
from hearth.cli.options import (
    count_option,
    json_option,
    listing_group,
    query_argument,
    sealed_option,
)
from hearth.cli.output import echo, note, print_json, print_listing, print_table, styled

if TYPE_CHECKING:
    from hearth.recommend.dismissals import DismissalKind


@click.command()
@query_argument
@count_option(10)
@sealed_option
@json_option
def sites(query: str, count: int, sealed: bool, as_json: bool) -> None:
    """Show your top sites for a query. Nothing is sent."""
    from hearth.actions.suggestions import top_sites

    hearth = open_hearth()
    found = top_sites(hearth, query, hearth.visibility(asked=sealed))[:count]
    if as_json:
        print_json({"sites": found})
    else:
        rows = [(one["site"], f"{one['heat']:.3f}") for one in found]
        print_listing(["Site", "Heat"], rows, "Nothing that you have read matches that query.")


@click.command()
@query_argument
@sealed_option
@json_option
def related(query: str, sealed: bool, as_json: bool) -> None:
    """Suggest past searches that are related to this one."""
    from hearth.actions.suggestions import related_searches

    hearth = open_hearth()
    hearth.advisor.maintain()
    found = related_searches(hearth, query, hearth.visibility(asked=sealed))
    if as_json:
        print_json({"queries": found})
    else:
        rows = [(one["query"], one["why"]) for one in found]
        print_listing(["Search", "Why"], rows, "None of your past searches is related.")


@click.command()
@click.argument("site")
@json_option
def similar(site: str, as_json: bool) -> None:
    """Show sites like this one."""
    from hearth.text.urls import parse_site

    hearth = open_hearth()
    found = hearth.advisor.similar_sites(parse_site(site), hearth.visibility())
    if as_json:
        print_json({"sites": found})
    else:
        rows = [(one.site, one.why) for one in found]
        print_listing(["Site", "Why"], rows, "No site that you know of is like that one.")


@click.command()
@click.option("--surprise", type=click.FloatRange(0, 1), help="From 0, familiar, to 1, surprising.")
@sealed_option
@json_option
def discover(surprise: float | None, sealed: bool, as_json: bool) -> None:
    """Recommend sites that you have never visited."""
    from hearth.recommend.discovery import USUAL_SURPRISE

    surprise = USUAL_SURPRISE if surprise is None else surprise
    hearth = open_hearth()
    learn_pending(hearth.profile)  # a search counts only once its topic is known
    finds = hearth.advisor.discover(surprise, hearth.visibility(asked=sealed))
    if as_json:
        print_json({"sites": finds})
        return
    for find in finds:
        predicted = f"  (you might rate it {find.predicted:.1f})" if find.predicted else ""
        notes = [f"“{remark.note}” – {remark.circle}" for remark in find.notes if remark.note]
        echo(styled(find.site, bold=True), "\n  ".join([predicted, *find.why, *notes]))
    if not finds:
        note("Nothing yet: make some searches, read with the extension on, or follow a circle.")


@listing_group
@sealed_option
@json_option
def dismiss(sealed: bool, as_json: bool) -> None:
    """List or change the sites and searches that you have dismissed."""
    from hearth.recommend.dismissals import dismissed

    profile = open_profile()
    found = dismissed(profile.db, visibility(profile, asked=sealed))
    if as_json:
        print_json({"dismissals": found})
    else:
        rows = [(one.kind, one.name) for one in found]
        print_listing(["Kind", "Name"], rows, "There is no dismissal to show.")


_undo_option = click.option("--undo", is_flag=True, help="Recommend it again.")


@dismiss.command("site")
@click.argument("site")
@_undo_option
def dismiss_site(site: str, undo: bool) -> None:
    """Stop recommending this site."""
    _dismiss("site", site, undo=undo)


@dismiss.command("query")
@query_argument
@_undo_option
def dismiss_query(query: str, undo: bool) -> None:
    """Stop recommending this search."""
    _dismiss("query", query, undo=undo)


def _dismiss(kind: "DismissalKind", name: str, *, undo: bool) -> None:
    from hearth.recommend.dismissals import set_dismissed

    set_dismissed(open_profile().db, kind, name, dismissed=not undo)
    echo("It may be recommended again." if undo else "It is no longer recommended.")


@click.command()
@click.option("--tuning/--no-tuning", default=None, help="Let your clicks change the weights.")
@json_option
def insights(tuning: bool | None, as_json: bool) -> None:
    """Say whether Hearth's order helps you, judging by your clicks."""
    from hearth.ranking.adaptation import TUNING, Adaptation
    from hearth.recommend.insights import insights

    db = open_profile().db
    if tuning is not None:
        TUNING.set(db, tuning)
    found = insights(db, Adaptation(db))
    if as_json:
        print_json(found)
        return
    echo(styled(found.headline, bold=True), f"\n{found.evidence}\n\n{found.why}")
    print_table(["Signal", "Weight"], [(w.label, f"{w.multiplier:g}") for w in found.weights])
    if found.weeks:
        echo(
            "\nPosition itself draws clicks, so these ranks flatter the order that you were shown."
        )
        rows = [(w.start, w.choices, f"{w.hearth:.1f}", f"{w.engine:.1f}") for w in found.weeks]
        print_table(["Week of", "Choices", "Mean rank in Hearth", "In the engine"], rows)
