"""aiohttp sessions, configured to reveal as little as possible."""

import asyncio
import socket
import ssl
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace
from urllib.parse import urljoin

import aiohttp
import aiohttp_socks
import truststore
from aiohttp.abc import ResolveResult

from hearth.net.messages import (
    NetworkError,
    Reply,
    Request,
    private_address,
    read_reply,
    require_encrypted,
    require_public,
    unreachable,
)
from hearth.text.urls import is_public_host

USER_AGENT = "Hearth (personal search proxy)"
MAX_REDIRECTS = 4

_REDIRECTS = (301, 302, 303, 307, 308)
_FAULTS = (
    aiohttp.ClientError,
    aiohttp_socks.ProxyError,
    aiohttp_socks.ProxyConnectionError,
    aiohttp_socks.ProxyTimeoutError,
    OSError,
    EOFError,  # a proxy that hangs up in the middle of its handshake
    ValueError,  # an address or a header that cannot be sent
)


class PlainSession:
    """Sends requests with Hearth's own user agent, without imitating a browser."""

    def __init__(self, socks: str | None, timeout: float) -> None:
        self._socks, self._timeout = socks, timeout
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def send(self, request: Request, limit: int, on_sent: Callable[[], None]) -> Reply:
        with plain_errors(self._socks):
            async with self._session(public_only=False).request(
                request.method,
                request.url,
                params=request.params,
                data=request.form,
                json=request.json,
                headers=request.headers,
                allow_redirects=False,
                trace_request_ctx={"on_sent": on_sent},
            ) as response:
                return await _read(response, limit)

    async def fetch_public(self, url: str, limit: int) -> Reply:
        with plain_errors(self._socks):
            session = self._session(public_only=True)
            async with (
                asyncio.timeout(self._timeout),
                get_following(session, url, self._socks, public_only=True) as response,
            ):
                return await _read(response, limit)

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    def _session(self, *, public_only: bool) -> aiohttp.ClientSession:
        if public_only not in self._sessions:
            timeout = aiohttp.ClientTimeout(total=self._timeout)
            self._sessions[public_only] = open_session(
                self._socks, timeout, public_only=public_only
            )
        return self._sessions[public_only]


class PublicResolver(aiohttp.ThreadedResolver):
    """Refuses private addresses at connection time, which also defeats DNS rebinding."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if not all(is_public_host(address["host"]) for address in found):
            raise private_address()
        return found


def open_session(
    socks: str | None, timeout: aiohttp.ClientTimeout, *, public_only: bool = False
) -> aiohttp.ClientSession:
    """A session without cookies, which reads neither proxy variables nor .netrc."""
    connector: aiohttp.TCPConnector
    if socks:
        url = socks.replace("socks5h://", "socks5://", 1)  # the only spelling that it accepts
        connector = aiohttp_socks.ProxyConnector.from_url(url, rdns=True, ssl=_trust(proxied=True))
    else:
        connector = aiohttp.TCPConnector(
            resolver=PublicResolver() if public_only else None, ssl=_trust(proxied=False)
        )
    tracing = aiohttp.TraceConfig()
    tracing.on_request_headers_sent.append(_report_sent)
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": USER_AGENT},
        timeout=timeout,
        trust_env=False,
        trace_configs=[tracing],
    )


async def _report_sent(_session: object, context: SimpleNamespace, _details: object) -> None:
    if context.trace_request_ctx:
        context.trace_request_ctx["on_sent"]()


def _trust(*, proxied: bool) -> ssl.SSLContext | bool:
    """Which certificates to accept. True means OpenSSL's, which on Linux are the system's."""
    if sys.platform in ("darwin", "win32") and not proxied:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # The system's verifier makes requests of its own, which would bypass the proxy.
    if sys.platform == "darwin":  # python.org's Python comes without root certificates
        return ssl.create_default_context(cafile="/etc/ssl/cert.pem")
    return True


@contextmanager
def plain_errors(socks: str | None) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise NetworkError("The server did not answer in time.") from None
    except aiohttp.ClientSSLError:
        raise NetworkError("The server's certificate or encryption was not accepted.") from None
    except _FAULTS:
        raise unreachable(socks) from None


@asynccontextmanager
async def get_following(
    session: aiohttp.ClientSession, url: str, socks: str | None, *, public_only: bool
) -> AsyncIterator[aiohttp.ClientResponse]:
    """Follow a few redirects, holding each address to the same rules as the first."""
    for _ in range(MAX_REDIRECTS + 1):
        if public_only:
            require_public(url)
        require_encrypted(url, socks)
        async with session.get(url, allow_redirects=False) as response:
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                yield response
                return
            url = urljoin(url, response.headers["Location"])
    raise NetworkError(f"The address redirects more than {MAX_REDIRECTS} times.")


async def _read(response: aiohttp.ClientResponse, limit: int) -> Reply:
    return await read_reply(response.status, response.headers, response.content.iter_any(), limit)
