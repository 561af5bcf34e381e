"""Listing, adding and importing bangs."""

from typing import BinaryIO

import click

from hearth.cli.opening import open_profile
from hearth.cli.options import json_option, listing_group
from hearth.cli.output import echo, note, print_json


@listing_group
@click.option("--find", "text", default="", help="Only those with this in the trigger or name.")
@json_option
def bangs(text: str, as_json: bool) -> None:
    """List or change the shortcuts, like !w, that go to a site."""
    from hearth.rules.bangs import matching

    found = matching(open_profile().db, text)
    if as_json:
        print_json({"bangs": found})
        return
    width = max((len(bang.trigger) for bang in found), default=0)
    for bang in found:  # not a table, which would take many seconds for an imported list
        echo(f"!{bang.trigger:{width}}  {bang.name}  {bang.template}")


@bangs.command()
@click.argument("trigger")
@click.argument("address")
@click.option("--name", default="", help="What to call it; by default its site.")
def add(trigger: str, address: str, name: str) -> None:
    """Add or change a bang of your own.

    In ADDRESS, %s stands for the search words.
    """
    from hearth.actions.rules import add_bang

    added = add_bang(open_profile().db, trigger, address, name)
    echo(f"!{added.bang.trigger} goes to {added.bang.template}")
    if added.previous:
        note(f"It went to {added.previous.template}")


@bangs.command()
@click.argument("trigger")
def remove(trigger: str) -> None:
    """Remove a bang of your own."""
    from hearth.actions.rules import remove_bang

    bang = remove_bang(open_profile().db, trigger)
    echo(f"Removed !{bang.trigger}, which went to {bang.template}")


@bangs.command("import")
@click.argument("file", type=click.File("rb"))
def import_file(file: BinaryIO) -> None:
    """Import bangs in Kagi's format, replacing the previous import."""
    from hearth.rules.kagi_bangs import MAX_FILE_BYTES, import_bangs

    imported = import_bangs(open_profile().db, file.read(MAX_FILE_BYTES + 1))
    echo(f"Imported {imported.added:,} bangs.")
    for reason, count in imported.skipped.items():
        note(f"Left out {count:,} with {reason}.")


@bangs.command()
def unimport() -> None:
    """Remove all imported bangs."""
    from hearth.rules.kagi_bangs import replace_imported

    echo(f"Removed {len(replace_imported(open_profile().db, {})):,} imported bangs.")
