"""Looking at the topic profile, and correcting it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from hearth.cli.common import (
    count_option,
    echo,
    json_option,
    listing_group,
    note,
    open_profile,
    print_json,
    print_table,
    sealed_option,
    visibility,
)

if TYPE_CHECKING:
    from hearth.actions.interests import Interest


@listing_group
@click.option("--depth", type=click.IntRange(1), default=4, help="How many levels to print.")
@sealed_option
@json_option
def interests(depth: int, sealed: bool, as_json: bool) -> None:
    """Show the tree of your interests, mute one, or move a page."""
    from hearth.actions.interests import overview

    profile = open_profile()
    found = overview(profile, visibility(profile, asked=sealed))
    if as_json:
        print_json(found)
    elif found.tree.children:
        print_table(["Interest", "Share", "Pages", ""], _rows(found.tree, found.tree.weight, depth))
    else:
        note("There are no interests to show yet; `hearth import` reads your browser's history.")
    if found.unfiled and not as_json:
        note(f"Unfiled pages: {found.unfiled:,}. `hearth interests pages --unfiled` lists them.")


@interests.command()
@click.argument("topic", required=False)
@click.option("--unfiled", is_flag=True, help="List the pages that have no topic instead.")
@count_option(20)
@sealed_option
@json_option
def pages(topic: str | None, unfiled: bool, count: int, sealed: bool, as_json: bool) -> None:
    """List the newest pages behind a TOPIC."""
    from hearth.actions.interests import pages_at, topics_under

    if topic and unfiled:
        raise click.UsageError("Give a TOPIC or --unfiled, not both.")
    profile = open_profile()
    branch = profile.require_topic(topic) if topic else ""
    beside = visibility(profile, asked=sealed).beside_topic(branch)
    topics = topics_under(profile, branch, beside, exact=False)
    found = pages_at(profile, [None] if unfiled else topics, slice(0, count))
    if as_json:
        print_json({"pages": found})
        return
    for page in found:  # not a table, which would cut the address that `move` needs
        echo(f"{page.last_at.astimezone():%Y-%m-%d}  {page.title or page.site}")
        echo(f"{'':12}{page.url}  ({page.topic or 'unfiled'})")


@interests.command()
@click.argument("url")
@click.argument("topic")
def move(url: str, topic: str) -> None:
    """File the page at URL under TOPIC."""
    from hearth.actions.interests import move_page

    echo(f"Moved to {move_page(open_profile(), url, topic)}.")


@interests.command()
@click.argument("topic")
def mute(topic: str) -> None:
    """Keep a TOPIC's pages from shaping your results."""
    _set_muted(topic, muted=True)


@interests.command()
@click.argument("topic")
def unmute(topic: str) -> None:
    """Let a TOPIC count again."""
    _set_muted(topic, muted=False)


def _set_muted(topic: str, *, muted: bool) -> None:
    from hearth.privacy.marking import MarkChange, change_mark

    profile = open_profile()
    path = change_mark(profile, MarkChange(topic=topic, muted=muted))
    if not muted and profile.policy().is_muted(path):
        note(f"{path} stays muted, as a topic above it is.")
    else:
        echo(f"{path} is muted." if muted else f"{path} counts again.")


def _rows(branch: "Interest", total: float, depth: int, indent: str = "") -> Iterator[list[str]]:
    for child in branch.children if depth else ():
        name = indent + child.topic.rpartition("/")[2]
        state = ["sealed"] * child.sealed + ["muted"] * child.muted
        yield [name, f"{child.weight / (total or 1):5.0%}", f"{child.pages:5}", ", ".join(state)]
        yield from _rows(child, total, depth - 1, f"{indent}  ")
