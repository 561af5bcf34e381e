"""Looking at the topic profile, and correcting it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from hearth.cli.opening import open_profile, visibility
from hearth.cli.options import count_option, json_option, listing_group, sealed_option
from hearth.cli.output import echo, note, print_json, print_listing, print_table

if TYPE_CHECKING:
    from hearth.actions.interests import FiledPage, Interest


@listing_group
@click.option("--depth", type=click.IntRange(1), default=4, help="How many levels to print.")
@sealed_option
@json_option
def interests(depth: int, sealed: bool, as_json: bool) -> None:
    """Show the tree of your interests, and correct it."""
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
    if found.leaving_seal and not as_json:
        note("Some sealed pages no longer look sensitive. `hearth interests review` lists them.")


@interests.command()
@click.argument("topic", required=False)
@click.option("--unfiled", is_flag=True, help="List the pages that have no topic instead.")
@count_option(20)
@sealed_option
@json_option
def pages(topic: str | None, unfiled: bool, count: int, sealed: bool, as_json: bool) -> None:
    """List the newest pages filed under TOPIC."""
    from hearth.actions.interests import pages_at, topics_under, unfiled_topics

    if topic and unfiled:
        raise click.UsageError("Give a TOPIC or --unfiled, not both.")
    profile = open_profile()
    branch = profile.require_topic(topic) if topic else ""
    beside = visibility(profile, asked=sealed).beside_topic(branch)
    topics = topics_under(profile, branch, beside, exact=False)
    listed = unfiled_topics(beside) if unfiled else topics
    _print_pages(pages_at(profile, listed, slice(0, count)), as_json)


@interests.command()
@click.argument("words", nargs=-1, required=True)
@count_option(20)
@sealed_option
@json_option
def find(words: tuple[str, ...], count: int, sealed: bool, as_json: bool) -> None:
    """Show where the pages that match WORDS are filed.

    The words are looked for in titles and addresses.
    """
    from hearth.actions.interests import find_pages

    profile = open_profile()
    visible = visibility(profile, asked=sealed)
    _print_pages(find_pages(profile, " ".join(words), visible, slice(0, count)), as_json)


@interests.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@click.argument("topic")
def move(urls: tuple[str, ...], topic: str) -> None:
    """File the page at each URL under TOPIC."""
    from hearth.actions.corrections import move_pages

    echo(f"Moved to {move_pages(open_profile(), urls, topic).topic}.")


@interests.command()
@click.argument("name", metavar="SITE")
@click.argument("topic", required=False)
@click.option("--seal", is_flag=True, help="Seal the site without naming a topic.")
@click.option("--unseal", is_flag=True, help="Move its sealed pages to TOPIC too.")
@click.option("--reset", is_flag=True, help="File its pages by their content again.")
def site(name: str, topic: str | None, seal: bool, unseal: bool, reset: bool) -> None:
    """File a whole SITE under TOPIC, including what you read there later."""
    from hearth.actions.corrections import file_site, release_site
    from hearth.store.site_topics import SEALED_BY_USER

    if bool(topic) + seal + reset != 1 or (unseal and not topic):
        raise click.UsageError("Give one of TOPIC, TOPIC --unseal, --seal and --reset.")
    profile = open_profile()
    if reset:
        echo(f"Pages of {release_site(profile, name).site} will be filed by their content again.")
        return
    done = file_site(profile, name, topic or SEALED_BY_USER, unseal=unseal)
    echo(f"{done.site} is sealed." if seal else f"{done.site} is filed under {done.topic}.")


@interests.command()
@sealed_option
def sites(sealed: bool) -> None:
    """List the sites that you have filed as a whole."""
    from hearth.actions.corrections import filed_sites

    profile = open_profile()
    found = filed_sites(profile.db, visibility(profile, asked=sealed))
    rows = [(entry.site, entry.topic) for entry in found]
    print_listing(["Site", "Topic"], rows, "There are none to show. Sealed sites need `--sealed`.")


@interests.command()
@click.option("--unseal", metavar="URL", multiple=True, help="Unseal this page.")
@click.option("--keep", metavar="URL", multiple=True, help="Keep this page sealed permanently.")
@count_option(20)
@json_option
def review(unseal: tuple[str, ...], keep: tuple[str, ...], count: int, as_json: bool) -> None:
    """Review the sealed pages that no longer look sensitive."""
    from hearth.actions.corrections import answer_offer
    from hearth.actions.interests import pages_leaving_seal
    from hearth.cli.progress import learn, progress_bars

    if unseal and keep:
        raise click.UsageError("Give --unseal or --keep, not both.")
    profile = open_profile()
    if unseal or keep:
        answer_offer(profile.db, unseal or keep, unseal=bool(unseal))
        echo("Unsealed." if unseal else "Kept sealed.")
    else:
        with progress_bars() as bars:
            learn(profile, bars)  # after an upgrade, the pages must first be filed again
        visible = visibility(profile, asked=True)
        _print_pages(pages_leaving_seal(profile, visible, slice(0, count)), as_json)


@interests.command()
def undo() -> None:
    """Undo the latest move of pages or of a site."""
    from hearth.actions import corrections

    corrections.undo(open_profile())
    echo("Undone.")


@interests.command()
@click.argument("topic")
def mute(topic: str) -> None:
    """Keep a TOPIC's pages from shaping your results."""
    _set_muted(topic, muted=True)


@interests.command()
@click.argument("topic")
def unmute(topic: str) -> None:
    """Let a muted TOPIC shape your results again."""
    _set_muted(topic, muted=False)


def _set_muted(topic: str, *, muted: bool) -> None:
    from hearth.privacy.marking import MarkChange, change_mark

    profile = open_profile()
    path = change_mark(profile, MarkChange(topic=topic, muted=muted))
    if not muted and profile.policy().is_muted(path):
        note(f"{path} stays muted, as a topic above it is.")
    else:
        echo(f"{path} is muted." if muted else f"{path} counts again.")


def _print_pages(found: list["FiledPage"], as_json: bool) -> None:
    if as_json:
        print_json({"pages": found})
        return
    for page in found:  # not a table, which would cut the address that `move` needs
        proposal = "" if page.proposed is None else f", would become {page.proposed or 'unfiled'}"
        echo(f"{page.last_at.astimezone():%Y-%m-%d}  {page.title or page.site}")
        echo(f"{'':12}{page.url}  ({page.topic or 'unfiled'}{proposal})")
    if not found:
        note("There are no pages to show.")


def _rows(branch: "Interest", total: float, depth: int, indent: str = "") -> Iterator[list[str]]:
    for child in branch.children if depth else ():
        name = indent + child.topic.rpartition("/")[2]
        state = ["sealed"] * child.sealed + ["muted"] * child.muted
        yield [name, f"{child.weight / (total or 1):5.0%}", f"{child.pages:5}", ", ".join(state)]
        yield from _rows(child, total, depth - 1, f"{indent}  ")
