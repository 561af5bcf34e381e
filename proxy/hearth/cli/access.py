"""Letting browsers and scripts in."""

import click

from hearth.cli.common import (
    echo,
    json_option,
    note,
    open_profile,
    print_json,
    print_listing,
)
from hearth.errors import HearthError


@click.command()
def token() -> None:
    """Print a bearer token for scripts."""
    from hearth.store import pairings

    echo(pairings.script_token(open_profile().db))


@click.command()
def pair() -> None:
    """Print a one-time code that pairs a browser or the extension."""
    from hearth.store import pairings

    echo(pairings.new_code(open_profile().db))
    note(f"It works once, within {pairings.CODE_MINUTES} minutes.")


@click.command("open")
def open_in_browser() -> None:
    """Open the running Hearth in your browser, paired."""
    from hearth.running import running_port
    from hearth.store import pairings

    profile = open_profile()
    if (port := running_port(profile.folders)) is None:
        raise HearthError("Hearth is not running; start it with `hearth`.")
    link = f"http://127.0.0.1:{port}/pair#{pairings.new_code(profile.db)}"
    echo(link)
    click.launch(link)


@click.command("pairings")
@click.option("--revoke", metavar="ID", help="Shut this one out.")
@json_option
def list_pairings(revoke: str | None, as_json: bool) -> None:
    """List the browsers and scripts that may use Hearth."""
    from hearth.store import pairings
    from hearth.visit import moment

    db = open_profile().db
    if revoke and not pairings.revoke(db, revoke):
        raise HearthError(f"There is no pairing {revoke!r}; `hearth pairings` lists them.")
    paired = pairings.read(db)
    if as_json:
        listed = [{"id": one.id, "name": one.name, "paired_at": moment(one.at)} for one in paired]
        print_json({"pairings": listed})
    else:
        rows = [(one.id, one.name, moment(one.at).date()) for one in paired]
        print_listing(["ID", "Name", "Paired"], rows, "Nothing is paired; `hearth open` pairs one.")
