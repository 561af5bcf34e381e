"""The unlock page, which is served while the profile's key is unavailable."""

import asyncio
import os
import socket
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web
from msgspec import Struct

from hearth.config_file import ConfigFile
from hearth.engines import Engine
from hearth.errors import LockedError
from hearth.folders import Folders
from hearth.net.client import Client
from hearth.profile import Profile
from hearth.store.keys import KeySource, key_source
from hearth.text.terms import tidy
from hearth.visit import MAX_QUERY_LENGTH
from hearth.web.limits import Limits
from hearth.web.rendering import direct_search, render
from hearth.web.routing import ARRIVAL, converted, json_response
from hearth.web.server import guarded_app, serving

# Each try may make a locked keyring ask for its password, so the retries back off.
_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 300

OnLocked = Callable[[str, str], None]  # is told the reason, and the address of the unlock page


class Attempt(Struct):
    passphrase: str = ""


async def unlocked_profile(
    folders: Folders, listener: socket.socket, on_locked: OnLocked, passphrase: str | None
) -> Profile:
    """Serves the unlock page for as long as the profile cannot be opened."""
    try:
        return await asyncio.to_thread(Profile.open, folders, passphrase)
    except LockedError as error:
        # Whoever gave a passphrase is not waiting at a page.
        if passphrase or os.environ.get("HEARTH_PASSPHRASE"):
            raise
        page = UnlockPage(folders, str(error))
    async with serving(page.app(), listener):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        await asyncio.to_thread(on_locked, page.reason, address)
        return await page.wait()


class UnlockPage:
    def __init__(self, folders: Folders, reason: str) -> None:
        self._folders, self._config = folders, ConfigFile(folders.config)
        self._limits = Limits()
        self._needs_passphrase = key_source(folders.database) is KeySource.PASSPHRASE
        self.reason = "The profile needs its passphrase." if self._needs_passphrase else reason
        self._opened: asyncio.Future[Profile] = asyncio.get_running_loop().create_future()
        self._one_at_a_time = asyncio.Lock()  # a guess takes 64 MB

    def app(self) -> web.Application:
        app = guarded_app(self._config)
        app.router.add_post("/api/unlock", self._unlock)
        app.router.add_route("*", "/{path:.*}", self._turn_away)
        return app

    async def wait(self) -> Profile:
        """Tries again by itself, as logging in may unlock the keyring."""
        pause = _FIRST_RETRY_SECONDS
        while not self._needs_passphrase:
            if (await asyncio.wait([self._opened], timeout=pause))[0]:
                break
            with suppress(LockedError):
                await self._try(None)
            pause = min(1.5 * pause, _LONGEST_RETRY_SECONDS)
        return await self._opened

    async def _try(self, passphrase: str | None) -> None:
        async with self._one_at_a_time:
            if not self._opened.done():
                profile = await asyncio.to_thread(Profile.open, self._folders, passphrase)
                self._opened.set_result(profile)

    async def _unlock(self, request: web.Request) -> web.Response:
        arrival = request[ARRIVAL]
        if request.headers.get("Origin") != arrival.origin:
            raise web.HTTPForbidden(reason="Only Hearth's own page can unlock it")
        self._limits.unlocking.spend(arrival.client)
        if arrival.is_remote:
            self._limits.remote_unlocking.spend("anyone")
        attempt = converted(dict(await request.post()), Attempt, from_text=True)
        try:
            await self._try(attempt.passphrase)
        except LockedError:
            wrong = "That is not the passphrase." if self._needs_passphrase else "Still locked."
            return json_response({"error": wrong}, 403)
        return json_response({})

    async def _turn_away(self, request: web.Request) -> web.Response:
        arrival = request[ARRIVAL]
        if arrival.is_remote:
            self._limits.unpaired.spend(arrival.client)
        if request.headers.get("Sec-Fetch-Dest") != "document":
            error = f"Hearth is locked; unlock it at {arrival.origin}"
            return json_response({"error": error, "ready": False, "locked": True}, 503)
        text = tidy(request.query.get("q", "")[:MAX_QUERY_LENGTH])
        settings = await asyncio.to_thread(self._config.read)
        engine = Engine(settings.engines[0], None, Client(settings.network.socks))
        return render(
            "unlock.html",
            503,
            reason="The profile's key is out of reach." if arrival.is_remote else self.reason,
            needs_passphrase=self._needs_passphrase,
            # A reload counts as the user's own doing, so another page's request must not get one.
            resumes=request.headers.get("Sec-Fetch-Site") in ("none", "same-origin")
            and "Sec-Purpose" not in request.headers,
            text=text,
            **direct_search([engine], text, arrival),
        )
