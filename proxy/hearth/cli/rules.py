"""Site rules, ratings, title phrases and uBlacklist lists."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from hearth.cli.opening import open_profile, visibility, with_hearth
from hearth.cli.options import json_option, listing_group, sealed_option
from hearth.cli.output import echo, note, print_json, print_table
from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.actions.rules import RulesOverview
    from hearth.app import Hearth
    from hearth.rules.subscriptions import IfTaken
    from hearth.store.rules import Rule, RuleList


@listing_group
@sealed_option
@json_option
def rules(sealed: bool, as_json: bool) -> None:
    """List your rules and ratings; block, lower, raise or pin sites."""
    from hearth.actions.rules import overview

    profile = open_profile()
    held = overview(profile, visibility(profile, asked=sealed))
    if as_json:
        print_json(held)
    else:
        _show(held)


@rules.command("set")
@click.argument("site")
@click.argument("rule", type=click.Choice(["block", "lower", "normal", "raise", "pin"]))
def set_rule(site: str, rule: "Rule") -> None:
    """Give SITE and its subdomains a rule; `normal` removes it."""
    from hearth.actions.rules import SiteEdit, edit_site

    change = edit_site(open_profile().db, SiteEdit(site, rule))
    echo(f"{change.now.site}: {rule} (was {change.previous.rule})")


@rules.command("open")
@click.argument("site")
@click.argument("address", metavar="FRONT_END")
def open_on(site: str, address: str) -> None:
    """Open SITE's results on another front end; "" undoes it."""
    from hearth.actions.rules import SiteEdit, edit_site

    now = edit_site(open_profile().db, SiteEdit(site, front_end=address)).now
    echo(f"Links to {now.site} open on {now.front_end or 'the site itself'}")


@rules.command()
@click.argument("words", nargs=-1, required=True)
def hide(words: tuple[str, ...]) -> None:
    """Hide results whose title contains this phrase."""
    from hearth.rules.site_rules import hide_phrase

    added = hide_phrase(open_profile().db, " ".join(words))
    echo("Titles with that phrase are hidden." if added else "It is hidden already.")


@rules.command()
@click.argument("words", nargs=-1, required=True)
def unhide(words: tuple[str, ...]) -> None:
    """Stop hiding a title phrase."""
    from hearth.rules.site_rules import unhide_phrase

    unhide_phrase(open_profile().db, " ".join(words))
    echo("Titles with that phrase show again.")


@rules.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--replace", "if_taken", flag_value="replace", help="Replace a list of that name.")
@click.option(
    "--keep-both", "if_taken", flag_value="keep_both", help="Keep a list of that name too."
)
def import_list(file: BinaryIO, if_taken: "IfTaken | None") -> None:
    """Import a uBlacklist file."""
    from hearth.rules.subscriptions import NameTakenError, add_list
    from hearth.store.rules import MAX_LIST_BYTES

    name, data = click.format_filename(Path(file.name).name), file.read(MAX_LIST_BYTES + 1)
    try:
        _report(add_list(open_profile().db, data, name, if_taken=if_taken or "refuse"))
    except NameTakenError as error:
        raise HearthError(f"{error} Add --replace or --keep-both.") from None


@rules.command()
@click.argument("url")
def subscribe(url: str) -> None:
    """Follow a uBlacklist list, which is fetched again daily."""
    from hearth.rules import subscriptions

    _report(with_hearth(lambda h: subscriptions.subscribe(h.profile.db, h.sources.client(), url)))


@rules.command()
def refresh() -> None:
    """Fetch every subscription now."""
    from hearth.rules.subscriptions import refresh_subscriptions
    from hearth.store.rules import LISTS

    async def fetch(hearth: "Hearth") -> list["RuleList"]:
        await refresh_subscriptions(hearth.profile.db, hearth.sources.client(), force=True)
        return [about for about in LISTS.get(hearth.profile.db).values() if about.url]

    followed = with_hearth(fetch)
    for about in followed:
        echo(f"{about.name}: {about.error or f'{about.rules:,} rules'}")
    if failed := sum(bool(about.error) for about in followed):
        raise HearthError(f"{failed} of {len(followed)} could not be updated; the old rules stay.")


@rules.command()
@click.argument("list_id", metavar="ID")
def remove(list_id: str) -> None:
    """Remove an imported list or a subscription."""
    from hearth.rules.subscriptions import remove_list

    about, _ = remove_list(open_profile().db, list_id)
    echo(f"Removed {about.name}.")


@click.command()
@click.argument("target", metavar="SITE_OR_URL")
@click.argument("rating", metavar="[N]", type=click.IntRange(0, 5), required=False)
@click.option("--note", "text", help='A note, shown beside its results; "" removes it.')
def rate(target: str, rating: int | None, text: str | None) -> None:
    """Rate a site, or one page, from 1 to 5.

    0 removes the rating.
    """
    from msgspec import UNSET

    from hearth.actions.rules import PageEdit, SiteEdit, edit_page, edit_site
    from hearth.text.urls import with_scheme

    db, remark = open_profile().db, UNSET if text is None else text
    stars = UNSET if rating is None else rating or None
    if "://" in target or "/" in target.rstrip("/"):
        page = edit_page(db, PageEdit(with_scheme(target), rating=stars, note=remark)).now
        _section(["Page", "Rating", "Note"], [(page.url, page.rating, page.note)])
    else:
        site = edit_site(db, SiteEdit(target, rating=stars, note=remark)).now
        _section(["Site", "Rating", "Note"], [(site.site, site.rating, site.note)])


def _show(held: "RulesOverview") -> None:
    _section(
        ["Site", "Rule", "Rating", "Note", "Opens on"],
        [(s.site, s.rule, s.rating, s.note, s.front_end) for s in held.sites],
    )
    _section(["Page", "Rating", "Note"], [(p.url, p.rating, p.note) for p in held.pages])
    _section(["Hidden title phrase"], [(phrase,) for phrase in held.phrases])
    _section(
        ["ID", "List", "Rules", "From", "Problem"],
        [(a.id, a.name, a.rules, a.url or "a file", a.error) for a in held.lists],
    )
    if held.sealed:
        note(f"Hidden because their subjects are sealed: {held.sealed}. Add --sealed to see them.")
    elif not (held.sites or held.pages or held.phrases or held.lists):
        note("No rules yet. Try `hearth rules set example.org block`.")


def _section(headings: list[str], rows: list[tuple[object, ...]]) -> None:
    if rows:
        print_table(headings, rows)
        echo()


def _report(about: "RuleList") -> None:
    echo(f"{about.name}: {about.rules:,} rules, {about.skipped:,} lines skipped")
    for skipped in about.first_skipped:
        note(f"Line {skipped.line} is {skipped.reason}.")
