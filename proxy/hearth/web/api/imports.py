"""Importing from the first-run page, and following browsers."""

import asyncio
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from hearth.app import Hearth
from hearth.errors import HearthError
from hearth.importers.browsers import browsers_by_id
from hearth.importers.following import follow, list_browsers, unfollow
from hearth.store import tombstones
from hearth.web.api.common import Which, not_in_demo
from hearth.web.guards import MAX_BODY_BYTES
from hearth.web.import_job import ImportJob
from hearth.web.routing import ServerState, converted

Size = Annotated[int, Meta(ge=0)]


class ImportSources(Struct):
    browsers: Annotated[list[str], Meta(max_length=100)] = []
    upload: str | None = None


class AnnouncedFile(Struct):
    name: Annotated[str, Meta(max_length=255)]
    size: Size


class UploadPiece(Struct):
    id: str
    offset: Size


def browsers(server: ServerState) -> object:
    return {"browsers": list_browsers(not_in_demo(server).profile.db)}


def follow_browser(server: ServerState, which: Which) -> None:
    follow(not_in_demo(server).profile.db, browsers_by_id([which.id]))


def unfollow_browser(hearth: Hearth, which: Which) -> None:
    unfollow(hearth.profile.db, [which.id])


async def import_progress(server: ServerState) -> object:
    return import_job(server).describe()


async def start_import(server: ServerState, sources: ImportSources) -> object:
    """Takes no paths, because a token must not give access to every file of the user's."""
    if not (sources.browsers or sources.upload):
        raise HearthError("Choose a browser or a file to import.")
    chosen = await asyncio.to_thread(browsers_by_id, sources.browsers)
    job = import_job(server)
    job.start(chosen, sources.upload)
    return job.describe()


async def stop_import(server: ServerState) -> object:
    job = import_job(server)
    await job.stop()
    return job.describe()


def lift_forgetting(server: ServerState) -> None:
    """Let imports and restores bring back what was forgotten."""
    tombstones.lift(not_in_demo(server).profile.db)


async def begin_upload(server: ServerState, file: AnnouncedFile) -> object:
    return {
        "id": import_job(server).expect_upload(file.name, file.size).id,
        "piece": MAX_BODY_BYTES // 2,
    }


async def add_piece(server: ServerState, request: web.Request) -> None:
    piece = converted({**request.query, **request.match_info}, UploadPiece, from_text=True)
    content = await request.read()
    await asyncio.to_thread(import_job(server).upload(piece.id).append, piece.offset, content)


def import_job(server: ServerState) -> ImportJob:
    hearth = not_in_demo(server)
    if not server.import_job:
        server.import_job = ImportJob(hearth.profile, hearth.background.wake)
        server.children.push_async_callback(server.import_job.stop)
    return server.import_job
