"""Letting browsers, other devices and scripts in, and writing out the browser extension."""

from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hearth.cli.opening import open_profile
from hearth.cli.options import json_option
from hearth.cli.output import echo, note, print_json, print_listing, styled
from hearth.errors import HearthError

if TYPE_CHECKING:
    from hearth.actions.devices import Invitation
    from hearth.store.pairings import Role

_ROLES = click.Choice(["everything", "learn", "search"])
# A character draws two squares of a QR code, one above the other.
_BLOCKS = {("0", "0"): " ", ("1", "0"): "▀", ("0", "1"): "▄", ("1", "1"): "█"}
_INSTALLATION_STEPS = {
    "chromium": """\
Chrome, Chromium, Brave, Edge and Vivaldi
  1. Open chrome://extensions and switch on Developer mode.
  2. Press "Load unpacked" and choose this folder, which must stay where it is:
       {folder}
  The same as one file: {archive}
""",
    "firefox": """\
Firefox
  To try it until Firefox restarts, open about:debugging#/runtime/this-firefox,
  press "Load Temporary Add-on" and choose:
       {archive}
  To keep it, have Mozilla sign it, which is free and does not publish it:
  1. Get API keys at https://addons.mozilla.org/developers/addon/api/key/
  2. npx web-ext sign --channel unlisted --api-key KEY --api-secret SECRET \\
       --source-dir "{folder}"
  3. Open the .xpi file that this downloads in Firefox.
""",
}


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


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--port", type=click.IntRange(1, 65_535), help="The port to use, if not Hearth's current one."
)
@click.option("--public", is_flag=True, help="For another computer, which uses network.public_url.")
def extension(folder: Path | None, port: int | None, public: bool) -> None:
    """Write the browser extension and say how to install it.

    It goes into FOLDER, or else beside the settings.
    """
    from hearth.running import running_port
    from hearth.system import packing

    profile = open_profile()
    network = profile.config.read().network
    port = port or running_port(profile.folders) or network.port
    address = network.public_origin if public else f"http://127.0.0.1:{port}"
    if address is None:
        raise HearthError("Set network.public_url first; docs/devices.md says how.")
    # The copy for this computer must stay as it is, since a browser loads it from its folder.
    usual = profile.folders.settings / ("extension-public" if public else "extension")
    parent = (folder or usual).absolute()
    for browser in packing.BROWSERS:
        package = packing.Package(browser, address, packing.addon_id(profile.db))
        unpacked, archive = package.write(parent)
        echo(_INSTALLATION_STEPS[browser].format(folder=unpacked, archive=archive))
    echo(f"The extension looks for Hearth at {address}. Once added it asks for a code:")
    echo("start Hearth, and `hearth pair` prints one.")
