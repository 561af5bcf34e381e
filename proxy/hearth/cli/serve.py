"""Running the server, on the user's profile or the demo's."""

import gc
import os
import signal
import sys
from contextlib import AbstractAsyncContextManager, suppress
from typing import TYPE_CHECKING

import click

from hearth.cli.access import show_invitation
from hearth.cli.opening import passphrase_of
from hearth.cli.output import echo, note, print_table
from hearth.folders import Folders

if TYPE_CHECKING:
    from hearth.config import Config
    from hearth.web.routing import ServerState

port_option = click.option("--port", type=click.IntRange(1, 65_535), help="The port on 127.0.0.1.")
browser_option = click.option("--no-browser", is_flag=True, help="Do not open the browser.")


@click.command()
@port_option
@browser_option
def serve(port: int | None, no_browser: bool) -> None:
    """Serve Hearth, and open it in your browser."""
    from hearth.config_file import ConfigFile
    from hearth.running import running_port
    from hearth.web.launch import user_server

    folders, open_browser = Folders.of_user(), not no_browser and _has_desktop()
    port = port or ConfigFile(folders.config).read().network.port
    can_ask = sys.stdin.isatty() and not running_port(folders)
    passphrase = passphrase_of(folders) if can_ask else None

    def on_locked(reason: str, address: str) -> None:
        note(f"{reason} Hearth is locked; unlock it at {address}")
        if open_browser:
            click.launch(address)

    _run(user_server(folders, port, on_locked, passphrase), folders, open_browser=open_browser)


@click.command()
def stop() -> None:
    """Stop the running server, however it was started."""
    from hearth.running import stop_server

    echo("Hearth has stopped." if stop_server(Folders.of_user()) else "Hearth is not running.")


@click.command()
@click.argument("query", nargs=-1)
@port_option
@browser_option
def demo(query: tuple[str, ...], port: int | None, no_browser: bool) -> None:
    """Try Hearth as three sample readers.

    With a QUERY, prints their results side by side.
    """
    import asyncio

    from hearth.config_file import ConfigFile
    from hearth.web.launch import demo_server

    config = ConfigFile(Folders.of_user().config).read()
    if query:
        asyncio.run(_compare(" ".join(query), config))
    else:
        _run(demo_server(port or 0, config), None, open_browser=not no_browser and _has_desktop())


def _has_desktop() -> bool:
    """Without a desktop, asking for a browser could start a text browser in this terminal."""
    if any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"))):
        return True
    return sys.platform in ("darwin", "win32") and "SSH_CONNECTION" not in os.environ


def _run(
    opening: AbstractAsyncContextManager["ServerState"],
    folders: Folders | None,
    *,
    open_browser: bool,
) -> None:
    import asyncio

    from hearth.running import is_asked_to_stop

    async def watch_for_stop() -> None:
        while not (folders and is_asked_to_stop(folders)):  # noqa: ASYNC110
            await asyncio.sleep(1)
        signal.raise_signal(signal.SIGINT)

    async def run() -> None:
        watching = asyncio.create_task(watch_for_stop())  # also while the profile is locked
        async with opening as server:
            await _announce(server, open_browser)
            gc.freeze()  # or a search now and then waits 80 ms while all that is loaded is scanned
            await watching

    # A service manager's request to stop is taken like Ctrl+C, which asyncio unwinds cleanly.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with suppress(KeyboardInterrupt):
        asyncio.run(run())


async def _announce(server: "ServerState", open_browser: bool) -> None:
    import asyncio

    from hearth.actions.importing import CUT_SHORT, was_cut_short
    from hearth.store.keys import describe_key

    profile = server.hearth.profile
    note(f"Hearth is at {server.address}. Stop it with Ctrl+C.")
    if not server.demo:
        note(describe_key(profile.folders))
        if was_cut_short(profile.folders):
            note(CUT_SHORT)
    # A link that pairs is a secret, and does not belong in a service's log.
    if open_browser or server.demo or sys.stdout.isatty():
        await asyncio.to_thread(_invite, server, open_browser)
    while not server.hearth.background.warm.is_set():  # noqa: ASYNC110
        await asyncio.sleep(0.2)  # a thread that waited would keep Ctrl+C from ending a download
    if problem := server.hearth.models.problem:
        note(f"{problem} Hearth ranks by words and your usual sites, and sends no hint.")


def _invite(server: "ServerState", open_browser: bool) -> None:
    from hearth.actions.devices import Invitation
    from hearth.store import pairings
    from hearth.store.pairings import Role

    db = server.pairings
    if not _has_desktop() and (public := server.public_origin()):
        # The first device has to finish the set-up and upload the history.
        role = Role.LEARN if pairings.read(db) else Role.FULL
        show_invitation(Invitation(public, pairings.new_code(db, role)), role)
        return
    invitation = Invitation(server.address, pairings.new_code(db))
    echo(f"This link pairs your browser: {invitation.link}")
    if open_browser:
        click.launch(invitation.link)
    elif not _has_desktop():
        tunnel = f"ssh -L {server.port}:127.0.0.1:{server.port} USER@HOST"
        note(f"On another computer, the link works once you have connected with `{tunnel}`.")
        note(f"If the page asks for a code, it is {invitation.code}.")


async def _compare(typed: str, config: "Config") -> None:
    from hearth.demo.readers import open_demo
    from hearth.engines import Query
    from hearth.search.request import SearchRequest, query_text

    request = SearchRequest(Query(query_text(typed)))
    async with open_demo(config) as opened:
        outcomes = [await hearth.searcher.search(request) for hearth in opened.hearths.values()]
    if not outcomes[0].hits:
        note(f"No sample page matches. Try one of: {', '.join(opened.cast.queries)}.")
        return
    orders = [sorted(outcomes[0].hits, key=lambda hit: hit.engine_rank)]
    orders += [list(outcome.hits) for outcome in outcomes]
    rows = [
        [place, *(hit.result.title for hit in hits)]
        for place, hits in zip(range(1, 6), zip(*orders, strict=False), strict=False)
    ]
    told = [", ".join(outcome.disclosure.profile) or "the query alone" for outcome in outcomes]
    headings = ["", "The engine", *(reader.name for reader in opened.cast.readers)]
    print_table(headings, [*rows, ["Told", "", *told]])
