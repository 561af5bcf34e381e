"""Requests to engines, and for public files. With a SOCKS proxy set, all go through it or fail."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING

from hearth.net.addresses import require_encrypted
from hearth.net.messages import Reply, Request

if TYPE_CHECKING:
    from hearth.net.browserlike import BrowserLike
    from hearth.net.session import Plain

MAX_REPLY_BYTES = 4_000_000
TIMEOUT_SECONDS = 30


class Client:
    """Loads neither of its two libraries, and opens nothing, until a request needs it."""

    def __init__(self, socks: str | None) -> None:
        self.socks = socks
        self._plain: Plain | None = None

    async def send(self, request: Request) -> Reply:
        """One request to an engine that the user chose. A redirect is returned, not followed."""
        require_encrypted(request.url, self.socks)
        if request.like_browser:
            browser = await asyncio.to_thread(lambda: self._browser)  # slow to import and set up
            return await browser.send(request, MAX_REPLY_BYTES)
        return await self._opened().send(request, MAX_REPLY_BYTES)

    async def fetch_public(self, url: str, limit: int) -> Reply:
        """Get an address that someone else chose, which must not lead into a private network."""
        return await self._opened().fetch_public(url, limit)

    async def close(self) -> None:
        if self._plain:
            await self._plain.close()

    def _opened(self) -> "Plain":
        from hearth.net.session import Plain

        self._plain = self._plain or Plain(self.socks, TIMEOUT_SECONDS)
        return self._plain

    @cached_property
    def _browser(self) -> "BrowserLike":
        from hearth.net.browserlike import BrowserLike

        return BrowserLike(self.socks, TIMEOUT_SECONDS)
