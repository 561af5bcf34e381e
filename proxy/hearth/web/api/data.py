"""Export, backup and restore."""

import asyncio
import os
from collections.abc import Iterator
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from hearth.actions.portability import describe_restore, stream_backup
from hearth.app import Hearth
from hearth.portability import backups, restoring
from hearth.portability.exporting import export
from hearth.web.api.imports import import_job
from hearth.web.routing import ServerState


class BackupRequest(Struct):
    passphrase: Annotated[str, Meta(max_length=1000)]


class RestoreRequest(BackupRequest):
    upload: str
    lift: bool = False


async def download_export(hearth: Hearth, request: web.Request) -> web.StreamResponse:
    return await _send(request, "application/jsonl", export(hearth.profile.db))


async def download_backup(
    hearth: Hearth, request: web.Request, wanted: BackupRequest
) -> web.StreamResponse:
    pieces = stream_backup(hearth.profile, wanted.passphrase)
    return await _send(request, "application/octet-stream", pieces)


async def restore_backup(server: ServerState, wanted: RestoreRequest) -> object:
    name, content = import_job(server).take_upload(wanted.upload)

    def restore() -> restoring.RestoreReport:
        content.seek(0)
        with content, backups.opened(content, name, wanted.passphrase) as db:
            own_passphrase = os.environ.get("HEARTH_PASSPHRASE")
            return restoring.restore(server.hearth.profile, db, own_passphrase, lift=wanted.lift)

    report = await asyncio.to_thread(restore)
    await asyncio.to_thread(server.hearth.learner.catch_up)  # the backup may be of another model
    server.hearth.background.wake()
    return {"report": describe_restore(report), "forgotten": report.forgotten}


async def _send(request: web.Request, kind: str, pieces: Iterator[bytes]) -> web.StreamResponse:
    # The first piece comes before the headers, so that an early failure is an ordinary error.
    piece = await asyncio.to_thread(next, pieces, None)
    response = web.StreamResponse(headers={"Content-Type": kind})
    await response.prepare(request)
    try:
        while piece is not None:
            await response.write(piece)
            piece = await asyncio.to_thread(next, pieces, None)
    except ConnectionError:  # the download was cancelled
        pass
    except Exception:
        if request.transport:
            request.transport.abort()  # so that half a file cannot pass for the whole
        raise
    return response
