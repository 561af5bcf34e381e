"""Requests to engines, and for public files. With a SOCKS proxy set, all go through it or fail."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING

import aiohttp

from hearth.net.addresses import require_encrypted
from hearth.net.messages import NetworkError, Reply, Request, read_reply
from hearth.net.session import get_following, open_session, plain_errors

if TYPE_CHECKING:
    from hearth.net.browserlike import BrowserLike

__all__ = ["MAX_REPLY_BYTES", "Client", "NetworkError", "Reply", "Request"]

MAX_REPLY_BYTES = 4_000_000
TIMEOUT_SECONDS = 30


class Client:
    """Opens nothing until it is first used."""

    def __init__(self, socks: str | None) -> None:
        self.socks = socks
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def send(self, request: Request) -> Reply:
        """One request to an engine that the user chose. A redirect is returned, not followed."""
        require_encrypted(request.url, self.socks)
        if request.like_browser:
            browser = await asyncio.to_thread(lambda: self._browser)  # slow to import and set up
            return await browser.send(request, MAX_REPLY_BYTES)
        with plain_errors(self.socks):
            async with self._session(public_only=False).request(
                request.method,
                request.url,
                params=request.params,
                data=request.form,
                json=request.json,
                headers=request.headers,
                allow_redirects=False,
            ) as response:
                return await _read(response, MAX_REPLY_BYTES)

    async def fetch_public(self, url: str, limit: int) -> Reply:
        """Get an address that someone else chose, which must not lead into a private network."""
        with plain_errors(self.socks):
            session = self._session(public_only=True)
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                get_following(session, url, self.socks, public_only=True) as response,
            ):
                return await _read(response, limit)

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    def _session(self, *, public_only: bool) -> aiohttp.ClientSession:
        if public_only not in self._sessions:
            timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
            self._sessions[public_only] = open_session(self.socks, timeout, public_only=public_only)
        return self._sessions[public_only]

    @cached_property
    def _browser(self) -> "BrowserLike":
        from hearth.net.browserlike import BrowserLike

        return BrowserLike(self.socks, TIMEOUT_SECONDS)


async def _read(response: aiohttp.ClientResponse, limit: int) -> Reply:
    return await read_reply(response.status, response.headers, response.content.iter_any(), limit)
