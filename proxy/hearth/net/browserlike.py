"""Requests with a browser's TLS handshake, for engines that refuse other clients."""

from collections.abc import Callable

import primp

from hearth.net.messages import Reply, Request, read_reply, unreachable

# Left to itself primp draws a profile at random, and DuckDuckGo ties its paging to the profile.
PROFILE, SYSTEM = "chrome_159", "windows"

_ONLY_WHEN_NAVIGATING = ("sec-fetch-user", "upgrade-insecure-requests")
_FROM_SCRIPT = {
    "accept": "*/*",
    "priority": "u=1, i",
    "sec-fetch-dest": "empty",
    "sec-fetch-mode": "cors",
    "sec-fetch-site": "same-origin",
}


class BrowserSession:
    """Sends the headers of a browser that opens a page, or of a script on that page."""

    def __init__(self, socks: str | None, timeout: float, *, from_script: bool) -> None:
        self._socks = socks
        try:
            self._client = primp.AsyncClient(
                impersonate=PROFILE,
                impersonate_os=SYSTEM,
                # With socks5:// it would look names up on this machine.
                proxy=socks and socks.replace("socks5://", "socks5h://", 1),
                cookie_store=False,
                referer=False,
                follow_redirects=False,
                timeout=timeout,
            )
        except primp.PrimpError:
            raise unreachable(socks) from None
        if from_script:  # a single request can add headers, but not take any away
            usual = self._client.headers.items()
            kept = {name: value for name, value in usual if name not in _ONLY_WHEN_NAVIGATING}
            self._client.headers = kept | _FROM_SCRIPT

    async def send(self, request: Request, limit: int, on_sent: Callable[[], None]) -> Reply:
        """primp does not say when a request leaves, so it counts as sent if it connected."""
        connected = True
        try:
            async with await self._client.request(
                request.method,
                request.url,
                params=request.params,
                data=request.form,
                json=request.json,
                headers=request.headers,
                stream=True,
            ) as response:
                chunks = response.aiter_bytes()
                reply = await read_reply(response.status_code, response.headers, chunks, limit)
        except primp.PrimpError as error:
            connected = not isinstance(error, primp.ConnectError | primp.DNSError)
            raise unreachable(self._socks) from None
        finally:
            if connected:
                on_sent()
        return reply
