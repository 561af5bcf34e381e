"""aiohttp, set up to tell as little as it can."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from urllib.parse import urljoin

import aiohttp
import aiohttp_socks

from hearth.net.addresses import PublicResolver, require_encrypted, require_public
from hearth.net.messages import NetworkError, unreachable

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


def open_session(
    socks: str | None, timeout: aiohttp.ClientTimeout, *, public_only: bool = False
) -> aiohttp.ClientSession:
    """A session without cookies, which reads neither proxy variables nor .netrc."""
    connector: aiohttp.TCPConnector
    if socks:
        url = socks.replace("socks5h://", "socks5://", 1)  # the only spelling that it accepts
        connector = aiohttp_socks.ProxyConnector.from_url(url, rdns=True)
    else:
        connector = aiohttp.TCPConnector(resolver=PublicResolver() if public_only else None)
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": USER_AGENT},
        timeout=timeout,
        trust_env=False,
    )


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
