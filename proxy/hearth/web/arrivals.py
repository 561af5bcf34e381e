"""Whether a request was made on this computer, or forwarded from the public address.

Both kinds come from 127.0.0.1, so only their headers tell them apart. Any sign of a reverse proxy
(a "front") makes a request remote. Passing for local grants nothing, since a token is needed either
way.
"""

import asyncio
from ipaddress import IPv6Network, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from aiohttp import HttpVersion10, web

from hearth.config_file import ConfigFile
from hearth.errors import HearthError

_FORWARDING_HEADERS = (
    "Forwarded",
    "Via",
    "X-Forwarded-For",
    "X-Forwarded-Host",
    "X-Forwarded-Proto",
    "X-Real-IP",
)
_ADVICE = "docs/devices.md has a recipe for each front"


class Arrival(NamedTuple):
    origin: str  # Hearth's address, as the client knows it
    is_remote: bool = False
    client: str = "this computer"  # who is counted by the rate limits


async def arrival_of(request: web.Request, config: ConfigFile | None) -> Arrival:
    """Refuses any other Host header, which defeats DNS rebinding."""
    port = request.get_extra_info("sockname")[1]
    own, alias = f"127.0.0.1:{port}", f"localhost:{port}"
    is_forwarded = any(name in request.headers for name in _FORWARDING_HEADERS)
    # Left to its defaults, nginx rewrites Host and adds no header. These two still give it away.
    page = request.headers.get("Origin") or request.headers.get("Referer", "")
    is_old_http = request.version == HttpVersion10

    if is_forwarded or is_old_http or page.startswith("https:") or request.host not in (own, alias):
        public = await asyncio.to_thread(_public_origin, config)
        if public and (is_old_http or f"{page}/".startswith(f"{public}/")):
            is_forwarded = True
        if public and (request.host in _hosts_of(public) or is_forwarded):
            return _forwarded(request, public, rewritten=(own, alias))
        if is_forwarded:
            raise web.HTTPMisdirectedRequest(
                reason=f"This request was forwarded, but network.public_url is not set; {_ADVICE}"
            )
    if request.host == alias:
        raise web.HTTPTemporaryRedirect(request.url.with_host("127.0.0.1"))
    if request.host != own:
        raise web.HTTPMisdirectedRequest(reason=f"Hearth answers only at {own}")
    return Arrival(f"http://{own}")


def _public_origin(config: ConfigFile | None) -> str | None:
    try:
        return config.read().network.public_origin if config else None
    except HearthError:  # its message names a file, and the caller may be a stranger
        raise web.HTTPServiceUnavailable(
            reason="Hearth cannot read its settings; `hearth doctor` says why"
        ) from None


def _hosts_of(origin: str) -> tuple[str, str]:
    """With and without the port, which some fronts leave out."""
    address = urlsplit(origin)
    return address.netloc, address.netloc.removesuffix(f":{address.port}")


def _forwarded(request: web.Request, public: str, rewritten: tuple[str, ...]) -> Arrival:
    asked = request.host
    if asked in rewritten:
        asked = _last_value(request, "X-Forwarded-Host") or _hosts_of(public)[0]
    if asked.lower() not in _hosts_of(public):
        raise web.HTTPMisdirectedRequest(reason="Hearth does not answer under this name")
    client = _client(_last_value(request, "X-Forwarded-For"))
    if _last_value(request, "X-Forwarded-Proto") != "https" or client is None:
        raise web.HTTPMisdirectedRequest(
            reason="Other devices must use HTTPS, and the front must send X-Forwarded-Proto and "
            f"X-Forwarded-For; {_ADVICE}"
        )
    return Arrival(public, is_remote=True, client=client)


def _last_value(request: web.Request, name: str) -> str:
    """The front appends its own value. Those before it are whatever the client claimed."""
    return ",".join(request.headers.getall(name, ())).rpartition(",")[2].strip()


def _client(text: str) -> str | None:
    """The key for rate limits. An IPv6 /64 counts as one client, as one household has it all."""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if address.version == 4:
        return str(address)
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
