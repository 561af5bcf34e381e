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


def browsers(site: ServerState) -> object:
    return {"browsers": list_browsers(not_in_demo(site).profile.db)}


def follow_browser(site: ServerState, which: Which) -> None:
    follow(not_in_demo(site).profile.db, browsers_by_id([which.id]))


def unfollow_browser(hearth: Hearth, which: Which) -> None:
    unfollow(hearth.profile.db, [which.id])


async def import_progress(site: ServerState) -> object:
    return import_job(site).describe()


async def start_import(site: ServerState, sources: ImportSources) -> object:
    """Takes no paths, because a token must not give access to every file of the user's."""
    if not (sources.browsers or sources.upload):
        raise HearthError("Choose a browser or a file to import.")
    chosen = await asyncio.to_thread(browsers_by_id, sources.browsers)
    job = import_job(site)
    job.start(chosen, sources.upload)
    return job.describe()


async def stop_import(site: ServerState) -> object:
    job = import_job(site)
    await job.stop()
    return job.describe()


def lift_forgetting(site: ServerState) -> None:
    """Let imports and restores bring back what was forgotten."""
    tombstones.lift(not_in_demo(site).profile.db)


async def begin_upload(site: ServerState, file: AnnouncedFile) -> object:
    return {
        "id": import_job(site).expect_upload(file.name, file.size).id,
        "piece": MAX_BODY_BYTES // 2,
    }


async def add_piece(site: ServerState, request: web.Request) -> None:
    piece = converted({**request.query, **request.match_info}, UploadPiece, from_text=True)
    content = await request.read()
    await asyncio.to_thread(import_job(site).upload(piece.id).append, piece.offset, content)


def import_job(site: ServerState) -> ImportJob:
    hearth = not_in_demo(site)
    if not site.import_job:
        site.import_job = ImportJob(hearth.profile, hearth.background.wake)
        site.children.push_async_callback(site.import_job.stop)
    return site.import_job
