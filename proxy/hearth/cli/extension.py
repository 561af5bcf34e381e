"""Writing the browser extension out, with the steps that install it."""

from pathlib import Path

import click

from hearth.cli.common import echo, open_profile
from hearth.errors import HearthError

_STEPS = {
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
        echo(_STEPS[browser].format(folder=unpacked, archive=archive))
    echo(f"The extension looks for Hearth at {address}. Once added it asks for a code:")
    echo("start Hearth, and `hearth pair` prints one.")
