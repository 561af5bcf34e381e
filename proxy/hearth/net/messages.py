"""A request and its reply, whichever library carries them, and where a request may go."""

from collections.abc import AsyncIterable, Mapping
from typing import Any

import msgspec

from hearth.errors import HearthError
from hearth.text.urls import host_of, is_public_host


class Request(msgspec.Struct, frozen=True):
    url: str
    params: Mapping[str, str] | None = None
    form: Mapping[str, str] | None = None
    json: Mapping[str, Any] | None = None
    headers: Mapping[str, str] = {}
    like_browser: bool = False  # with a browser's TLS handshake and headers
    from_script: bool = False  # with the headers of a script's request, not of a navigation

    @property
    def method(self) -> str:
        return "GET" if self.form is None and self.json is None else "POST"


class Reply(msgspec.Struct, frozen=True):
    status: int
    content_type: str
    body: bytes
    headers: Mapping[str, str] = {}  # names in lower case


class NetworkError(HearthError):
    """Never holds a library's own message, which may quote the address and so the query."""


def unreachable(socks: str | None) -> NetworkError:
    if socks:
        return NetworkError("The connection through the SOCKS proxy failed; is the proxy running?")
    return NetworkError("The connection failed; check the network and the address.")


def private_address() -> NetworkError:
    return NetworkError("The address is on a private network, so it is not fetched.")


def too_large(limit: int) -> NetworkError:
    return NetworkError(f"The reply is larger than the limit of {limit:,} bytes.")


async def read_reply(
    status: int, headers: Mapping[str, str], chunks: AsyncIterable[bytes], limit: int
) -> Reply:
    """Count bytes as they are unpacked, so that compression does not get round the limit."""
    body = bytearray()
    async for chunk in chunks:
        body += chunk
        if len(body) > limit:
            raise too_large(limit)
    headers = {name.lower(): value for name, value in headers.items()}
    content_type = headers.get("content-type", "").partition(";")[0].strip().lower()
    return Reply(status, content_type, bytes(body), headers)


def require_encrypted(url: str, socks: str | None) -> None:
    """Allow plain HTTP only inside the user's own network, or inside Tor."""
    host = host_of(url)
    if host is None:
        raise NetworkError("The address is not a valid http(s) one.")
    if host.endswith(".onion"):
        if not socks:  # even looking the name up would tell the resolver
            raise NetworkError("An .onion address needs Tor; set network.socks in config.toml.")
    elif is_public_host(host) and not url.lower().startswith("https:"):
        raise NetworkError("An address outside your own network must start with https://.")


def require_public(url: str) -> None:
    """Judge the address as it is written; `PublicResolver` judges where its name leads."""
    if not is_public_host(host_of(url) or ""):
        raise private_address()
