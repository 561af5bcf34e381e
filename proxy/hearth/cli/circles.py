"""Sharing a circle, and following those of others."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hearth.cli.opening import open_profile, visibility, with_hearth
from hearth.cli.options import json_option, listing_group, sealed_option, yes_option
from hearth.cli.output import confirm, echo, note, print_json, print_listing, print_table
from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.app import Hearth
    from hearth.recommend.circles.file import SharedOpinion
    from hearth.recommend.circles.following import CircleSummary


@listing_group
@json_option
def circle(as_json: bool) -> None:
    """List, follow or share circles: signed files of ratings."""
    from hearth.recommend.circles.following import summaries

    followed = summaries(open_profile().db)
    if as_json:
        print_json({"circles": followed})
        return
    rows = [(c.name, c.fingerprint, c.trust, c.opinions, c.issued.date()) for c in followed]
    headings = ["Name", "Fingerprint", "Trust", "Opinions", "Issued"]
    print_listing(headings, rows, "You follow no circle; `hearth circle follow` adds one.")
    for one in followed:
        if one.problem:
            note(f"{one.name} could not be updated: {one.problem}")


@circle.command()
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--name", help="What your followers see. Needed the first time.")
@click.option(
    "--add", multiple=True, metavar="SITE|URL", help="Include one that is left out by default."
)
@click.option(
    "--omit", multiple=True, metavar="SITE|URL", help="Leave this site or page out from now on."
)
@yes_option
def export(
    path: Path, name: str | None, add: tuple[str, ...], omit: tuple[str, ...], yes: bool
) -> None:
    """Write your ratings and notes to a signed file, after a preview."""
    from hearth.recommend.circles import sharing

    profile = open_profile()
    shown = visibility(profile, asked=True)
    offers = {offer.id: offer for offer in sharing.offers(profile.db, shown)}
    if not offers.keys() >= {*add, *omit}:
        raise HearthError("--add and --omit take a site or address just as you rated it.")
    picked = {one for one in offers if offers[one].is_picked_by_default or one in add} - set(omit)
    draft = sharing.compose(profile.db, shown, name or sharing.NAME.get(profile.db), picked)
    _print_opinions(draft.opinions)
    if held_back := len(offers.keys() - picked - set(omit)):
        note(f"Held back as sealed, unread or left out before: {held_back}. Pick each with --add.")
    confirm("Sign and write these?", yes=yes)
    path.write_bytes(sharing.publish(profile.db, shown, draft))
    sharing.set_withheld(profile.db, omit, True)
    note(f"Wrote {path}. Your fingerprint is {sharing.own_fingerprint(profile.db)}.")


@circle.command()
@click.argument("source", metavar="FILE|URL")
@click.option("--trust", type=click.FloatRange(0, 1), help="From 0 to 1; 0.5 for a new circle.")
def follow(source: str, trust: float | None) -> None:
    """Follow a circle, or update it from a newer file."""
    from hearth.recommend.circles import file, following
    from hearth.text.urls import host_of

    async def fetch(hearth: "Hearth") -> "CircleSummary":
        return await following.follow_url(hearth.profile.db, hearth.sources.client(), source, trust)

    if host_of(source):
        followed = with_hearth(fetch)
    else:
        with Path(source).open("rb") as opened:
            followed = following.follow(open_profile().db, opened.read(file.MAX_BYTES + 1), trust)
    echo(f"Following {followed.name}. Check with them that this is their fingerprint:")
    echo(followed.fingerprint)


@circle.command()
@click.argument("name")
@sealed_option
@json_option
def show(name: str, sealed: bool, as_json: bool) -> None:
    """Show the best-rated opinions in a circle that you follow."""
    from hearth.recommend.circles.following import opinions_in

    profile = open_profile()
    found = opinions_in(profile.db, name, visibility(profile, asked=sealed))
    if as_json:
        print_json(found)
        return
    _print_opinions(found.opinions)
    if found.unlisted:
        note(found.unlisted)


@circle.command("trust")
@click.argument("name")
@click.argument("weight", type=click.FloatRange(0, 1))
def set_trust(name: str, weight: float) -> None:
    """Set how much a circle counts, from 0 to 1."""
    from hearth.recommend.circles import following

    following.set_trust(open_profile().db, name, weight)
    echo(f"Your trust in that circle is {weight:g}.")


@circle.command()
@click.argument("name")
def unfollow(name: str) -> None:
    """Stop following a circle.

    Its opinions and its pinned key are deleted.
    """
    from hearth.recommend.circles import following

    following.unfollow(open_profile().db, name)
    echo("You no longer follow that circle.")


def _print_opinions(opinions: Iterable["SharedOpinion"]) -> None:
    rows = [(one.url or one.site, one.rating, one.note) for one in opinions]
    print_table(["Site or page", "Rating", "Note"], rows)
