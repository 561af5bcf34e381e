"""Importing from the Setup page, and following browsers."""

import asyncio
from typing import Annotated

from msgspec import Meta

from hearth.errors import HearthError
from hearth.importers.browsers import browsers_by_id
from hearth.importers.following import follow, list_browsers, unfollow
from hearth.store import Database
from hearth.web.guards import MAX_BODY_BYTES
from hearth.web.import_job import ImportJob

BrowserIds = Annotated[tuple[str, ...], Meta(max_length=100)]
FileName = Annotated[str, Meta(max_length=255)]
Size = Annotated[int, Meta(ge=0)]


def browsers(db: Database) -> object:
    return {"browsers": list_browsers(db)}


def follow_browser(db: Database, *, id: str) -> None:
    follow(db, browsers_by_id([id]))


def unfollow_browser(db: Database, *, id: str) -> None:
    unfollow(db, [id])


async def import_progress(job: ImportJob) -> object:
    return job.describe()


async def start_import(
    job: ImportJob, *, browsers: BrowserIds = (), upload: str | None = None
) -> object:
    """Takes no paths, because a token must not give access to every file of the user's."""
    if not (browsers or upload):
        raise HearthError("Choose a browser or a file to import.")
    job.start(await asyncio.to_thread(browsers_by_id, browsers), upload)
    return job.describe()


async def stop_import(job: ImportJob) -> object:
    await job.stop()
    return job.describe()


async def begin_upload(job: ImportJob, *, name: FileName, size: Size) -> object:
    return {"id": job.expect_upload(name, size).id, "piece": MAX_BODY_BYTES // 2}


async def add_piece(job: ImportJob, piece: bytes, *, id: str, offset: Size) -> None:
    await asyncio.to_thread(job.upload(id).append, offset, piece)
