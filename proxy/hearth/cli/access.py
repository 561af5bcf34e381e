"""Letting browsers, other devices and scripts in."""

from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from hearth.cli.common import (
    echo,
    json_option,
    note,
    open_profile,
    print_json,
    print_listing,
    styled,
)
from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.actions.devices import Invitation
    from hearth.store.pairings import Role

_ROLES = click.Choice(["everything", "learn", "search"])
# A character draws two squares of a QR code, one above the other.
_BLOCKS = {("0", "0"): " ", ("1", "0"): "▀", ("0", "1"): "▄", ("1", "1"): "█"}


@click.command()
@click.option("--name", help="Make a new token under this name, which can be revoked on its own.")
@click.option("--role", type=_ROLES, help="What the new token may do; by default, only search.")
def token(name: str | None, role: str | None) -> None:
    """Print a bearer token for scripts.

    Without options it is the same token each time, and may do everything.
    """
    from hearth.actions import devices
    from hearth.store import pairings

    db = open_profile().db
    if name is None and role is None:
        echo(pairings.script_token(db))
    else:
        echo(devices.new_token(db, name or "A program", pairings.Role(role or "search")))


@click.command()
@click.option("--role", type=_ROLES, help="What the device may do.")
def pair(role: str | None) -> None:
    """Print a one-time code that pairs a browser or the extension.

    With network.public_url set, it also prints a link and a QR code for another device. Unless you
    choose a role, that device may search and learn, and a browser on this computer may do
    everything.
    """
    from hearth.actions.devices import Invitation
    from hearth.store import pairings

    profile, chosen = open_profile(), pairings.Role(role) if role else None
    code = pairings.new_code(profile.db, chosen)
    if public := profile.config.read().network.public_origin:
        show_invitation(Invitation(public, code), chosen or pairings.Role.LEARN)
    else:
        echo(code)
        note(f"It works once, within {pairings.CODE_MINUTES} minutes.")


def show_invitation(invitation: "Invitation", role: "Role") -> None:
    """Only the code goes to standard output, where a script may read it."""
    from hearth.store.pairings import CODE_MINUTES

    rows = invitation.qr_rows()
    for upper, lower in zip_longest(rows[::2], rows[1::2], fillvalue="0" * len(rows)):
        line = "".join(_BLOCKS[squares] for squares in zip(upper, lower, strict=True))
        echo(styled(line, fg="black", bg="bright_white"), err=True)
    note(f"Scan this, open {invitation.link}, or enter this code:")
    echo(invitation.code)
    note(f"It works once, within {CODE_MINUTES} minutes. The device's role will be: {role.label}.")


@click.command("open")
def open_in_browser() -> None:
    """Open the running Hearth in your browser, and pair that browser."""
    from hearth.actions.devices import Invitation
    from hearth.running import running_port
    from hearth.store import pairings

    profile = open_profile()
    if (port := running_port(profile.folders)) is None:
        raise HearthError("Hearth is not running; start it with `hearth`.")
    link = Invitation(f"http://127.0.0.1:{port}", pairings.new_code(profile.db)).link
    echo(link)
    click.launch(link)


@click.command("pairings")
@click.option("--revoke", metavar="ID", help="Revoke this device's access.")
@click.option("--rename", type=(str, str), metavar="ID NAME", help="Give a device another name.")
@click.option(
    "--role",
    type=(str, _ROLES),
    metavar="ID ROLE",
    help="Set a device's role: everything, learn or search.",
)
@json_option
def list_pairings(
    revoke: str | None, rename: tuple[str, str] | None, role: tuple[str, str] | None, as_json: bool
) -> None:
    """List the devices and scripts that may use Hearth."""
    from hearth.actions import devices
    from hearth.store.pairings import Role

    db = open_profile().db
    if rename:
        devices.change(db, rename[0], name=rename[1])
    if role:
        devices.change(db, role[0], role=Role(role[1]))
    if revoke:
        devices.revoke(db, revoke)
    listed = devices.listing(db)
    if as_json:
        print_json({"pairings": listed})
        return
    rows = [
        (
            one["id"],
            one["name"],
            one["role"].label,
            one["paired_at"].date(),
            one["used_at"] and f"{one['used_at'].astimezone():%Y-%m-%d %H:%M}",
        )
        for one in listed
    ]
    headings = ["ID", "Name", "Role", "Paired", "Last used"]
    print_listing(headings, rows, "Nothing is paired; `hearth open` pairs one.")
