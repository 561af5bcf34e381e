"""Requests with a browser's TLS handshake, for an engine that turns all others away."""

import primp

from hearth.net.messages import Reply, Request, read_reply, unreachable

# Left to itself primp draws a profile at random, and DuckDuckGo ties its paging to the profile.
PROFILE, SYSTEM = "chrome_146", "windows"


class BrowserLike:
    def __init__(self, socks: str | None, timeout: float) -> None:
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

    async def send(self, request: Request, limit: int) -> Reply:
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
        except primp.PrimpError:
            raise unreachable(self._socks) from None
        return reply
