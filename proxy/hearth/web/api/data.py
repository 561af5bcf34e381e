"""Taking one's data away."""

import asyncio
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from hearth.app import Hearth
from hearth.portability.backups import back_up
from hearth.portability.exporting import export

_PIECE_BYTES = 1 << 20


class Secret(Struct):
    passphrase: Annotated[str, Meta(max_length=1000)]


async def download_export(hearth: Hearth, request: web.Request) -> web.StreamResponse:
    return await _send(request, "application/jsonl", export(hearth.profile.db))


async def download_backup(
    hearth: Hearth, request: web.Request, secret: Secret
) -> web.StreamResponse:
    with TemporaryDirectory(prefix="hearth-") as scratch:
        path = Path(scratch, "backup")
        await asyncio.to_thread(back_up, hearth.profile, path, secret.passphrase)
        with await asyncio.to_thread(path.open, "rb") as file:
            pieces = iter(partial(file.read, _PIECE_BYTES), b"")
            return await _send(request, "application/octet-stream", pieces)


async def _send(request: web.Request, kind: str, pieces: Iterator[bytes]) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": kind})
    await response.prepare(request)
    try:
        while (piece := await asyncio.to_thread(next, pieces, None)) is not None:
            await response.write(piece)
    except ConnectionError:  # the download was cancelled
        pass
    except Exception:
        if request.transport:
            request.transport.abort()  # so that half a file cannot pass for the whole
        raise
    return response
