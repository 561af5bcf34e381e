"""Starting a server, for the user's profile or for the demo."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from hearth.app import Hearth
from hearth.config import Config
from hearth.demo.readers import open_demo
from hearth.folders import Folders
from hearth.running import sole_server
from hearth.web.rendering import precompile
from hearth.web.routing import ServerState
from hearth.web.server import create_app, listen, serving
from hearth.web.unlock import OnLocked, unlocked_profile


@asynccontextmanager
async def user_server(
    folders: Folders, port: int, on_locked: OnLocked, passphrase: str | None = None
) -> AsyncIterator[ServerState]:
    with sole_server(folders) as publish_port, listen(port) as listener:
        port = listener.getsockname()[1]
        publish_port(port)
        folders.end_pauses()  # a restart is how the user says "try again"
        profile = await unlocked_profile(folders, listener, on_locked, passphrase)
        async with Hearth(profile) as hearth:
            server = ServerState(hearth, profile.db, port, demo_server)
            hearth.background.start()
            server.children.callback(asyncio.create_task(hearth.keep_feeds_fresh()).cancel)
            async with serving(create_app(server), listener):
                await asyncio.to_thread(precompile)
                yield server


@asynccontextmanager
async def demo_server(port: int, config: Config) -> AsyncIterator[ServerState]:
    with listen(port) as listener:
        async with open_demo(config) as demo:
            for hearth in demo.hearths.values():
                hearth.background.start()
            first = next(iter(demo.hearths.values()))
            server = ServerState(
                first, first.profile.db, listener.getsockname()[1], demo_server, demo
            )
            async with serving(create_app(server), listener):
                yield server
