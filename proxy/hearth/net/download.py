"""One large file to disk, with a progress bar and a checksum."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import aiohttp
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from hearth.net.messages import NetworkError, require_encrypted, too_large
from hearth.net.session import get_following, open_session, plain_errors

MAX_FILE_BYTES = 2_000_000_000

_TIMEOUT = aiohttp.ClientTimeout(connect=8, sock_read=60)


OnBytes = Callable[[int], object]  # is told the size of each chunk


async def header_of(url: str, name: str, socks: str | None) -> str:
    require_encrypted(url, socks)
    with plain_errors(socks):
        async with open_session(socks, _TIMEOUT) as session, session.head(url) as response:
            return response.headers.get(name, "")


async def download(
    url: str, target: Path, sha256: str | None, socks: str | None, on_bytes: OnBytes
) -> None:
    with plain_errors(socks):
        async with (
            open_session(socks, _TIMEOUT) as session,
            get_following(session, url, socks, public_only=False) as response,
        ):
            if response.status != 200:
                raise NetworkError(f"The server answered {response.status} for {target.name}.")
            digest = await _save(response, target, on_bytes)
    if sha256 not in (None, digest):
        raise NetworkError(f"{target.name} does not have the expected checksum.")


async def _save(response: aiohttp.ClientResponse, target: Path, on_bytes: OnBytes) -> str:
    digest = hashlib.sha256()
    columns = f"Downloading {target.name}", BarColumn(), DownloadColumn(), TimeRemainingColumn()
    progress = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
    with progress, target.open("wb") as file:
        bar = progress.add_task("", total=response.content_length)
        async for chunk in response.content.iter_any():
            if file.tell() + len(chunk) > MAX_FILE_BYTES:
                raise too_large(MAX_FILE_BYTES)
            try:
                file.write(chunk)
            except OSError as error:
                raise NetworkError(f"{target.name} cannot be saved: {error.strerror}.") from None
            digest.update(chunk)
            progress.advance(bar, len(chunk))
            on_bytes(len(chunk))
    return digest.hexdigest()
