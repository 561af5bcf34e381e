"""Requests to engines, and for public files. With a SOCKS proxy set, all go through it or fail."""

import asyncio
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from hearth.net.messages import NetworkError, Reply, Request, require_encrypted

if TYPE_CHECKING:
    from hearth.net.browserlike import BrowserSession
    from hearth.net.session import PlainSession

MAX_REPLY_BYTES = 4_000_000
TIMEOUT_SECONDS = 30
_GREETING_SECONDS = 5
_NO_LOGIN, _PASSWORD = 0, 2  # SOCKS5's methods of authentication


class Client:
    """Imports each HTTP library, and opens its session, only when a request first needs it."""

    def __init__(self, socks: str | None) -> None:
        self.socks = socks
        self._plain: PlainSession | None = None
        self._browsers: dict[bool, BrowserSession] = {}

    async def send(self, request: Request, on_sent: Callable[[], None] | None = None) -> Reply:
        """One request to an engine that the user chose. A redirect is returned, not followed.

        `on_sent` is called unless the request is known not to have left this computer.
        """
        require_encrypted(request.url, self.socks)
        transport = await self._browser(request) if request.like_browser else self._opened()
        return await transport.send(request, MAX_REPLY_BYTES, on_sent or (lambda: None))

    async def fetch_public(self, url: str, limit: int) -> Reply:
        """Get an address that someone else chose, which must not lead into a private network."""
        return await self._opened().fetch_public(url, limit)

    async def close(self) -> None:
        if self._plain:
            await self._plain.close()

    def _opened(self) -> "PlainSession":
        from hearth.net.session import PlainSession

        self._plain = self._plain or PlainSession(self.socks, TIMEOUT_SECONDS)
        return self._plain

    async def _browser(self, request: Request) -> "BrowserSession":
        def set_up() -> "BrowserSession":  # slow, as is the import
            from hearth.net.browserlike import BrowserSession

            return BrowserSession(self.socks, TIMEOUT_SECONDS, from_script=request.from_script)

        if request.from_script not in self._browsers:
            self._browsers.setdefault(request.from_script, await asyncio.to_thread(set_up))
        return self._browsers[request.from_script]


def greet_proxy(socks: str) -> None:
    """Exchange SOCKS5's opening messages, without naming any host, and hang up. It blocks."""
    try:
        parts = urlsplit(socks)
        methods = [_NO_LOGIN, _PASSWORD] if parts.username else [_NO_LOGIN]
        address = parts.hostname, parts.port or 0
        with socket.create_connection(address, _GREETING_SECONDS) as connection:
            connection.sendall(bytes([5, len(methods), *methods]))
            with connection.makefile("rb") as replies:
                answer = replies.read(2)
    except (OSError, ValueError):
        raise NetworkError(
            "The SOCKS proxy does not answer, so no search goes out; start it, or unset it."
        ) from None
    if answer not in [bytes([5, method]) for method in methods]:
        raise NetworkError("The proxy does not speak SOCKS5, or it wants a name and password.")
