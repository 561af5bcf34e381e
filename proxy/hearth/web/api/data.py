"""The user's data: what is stored, forgetting, retention, export, backup and restore."""

import asyncio
import os
from collections.abc import Iterator
from typing import Annotated

from aiohttp import web
from msgspec import Meta

from hearth.actions.forgetting import forget
from hearth.actions.portability import describe_restore, stream_backup
from hearth.app import Hearth
from hearth.learning.forgetting import Target, expire
from hearth.portability import backups, restoring
from hearth.portability.exporting import export
from hearth.profile import Profile
from hearth.store import Database, history, tombstones
from hearth.store.keys import describe_key
from hearth.web.import_job import ImportJob

Passphrase = Annotated[str, Meta(max_length=1000)]


def overview(profile: Profile) -> object:
    status = history.status(profile.db)
    return {
        "pages": status.pages,
        "visits": status.visits,
        "file": str(profile.folders.database),
        "key": describe_key(profile.folders),
        "retention_days": profile.config.read().privacy.retention_days,
    }


def forget_target(hearth: Hearth, target: Target) -> object:
    return forget(hearth.profile, hearth.models, target)


def preview_forgetting(hearth: Hearth, target: Target) -> object:
    return forget(hearth.profile, hearth.models, target, dry_run=True)


def lift_forgetting(db: Database) -> None:
    """Let imports and restores bring back what was forgotten."""
    tombstones.lift(db)


def set_retention(profile: Profile, *, days: int | None) -> object:
    """This takes effect at once, whereas an edit of config.toml waits for the hourly run."""
    profile.config.update({"privacy.retention_days": days})
    expire(profile)
    return overview(profile)


async def download_export(db: Database, request: web.Request) -> object:
    return await _send(request, "application/jsonl", export(db))


async def download_backup(
    profile: Profile, request: web.Request, *, passphrase: Passphrase
) -> object:
    return await _send(request, "application/octet-stream", stream_backup(profile, passphrase))


async def restore_backup(
    hearth: Hearth, job: ImportJob, *, upload: str, passphrase: Passphrase, lift: bool = False
) -> object:
    name, content = job.take_upload(upload)

    def restore() -> restoring.RestoreReport:
        content.seek(0)
        with content, backups.opened(content, name, passphrase) as db:
            own_passphrase = os.environ.get("HEARTH_PASSPHRASE")
            return restoring.restore(hearth.profile, db, own_passphrase, lift=lift)

    report = await asyncio.to_thread(restore)
    await asyncio.to_thread(hearth.learner.catch_up)  # the backup may be of another model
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
