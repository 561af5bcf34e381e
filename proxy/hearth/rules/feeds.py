"""Files that the user follows by address, such as block lists and circles, kept up to date."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.text.urls import host_of

REFRESH_SECONDS = 86_400


@dataclass(frozen=True)
class Feed:
    url: str
    max_bytes: int
    checked_at: float
    store: Callable[[bytes], None]  # raises HearthError for content that it refuses
    note_failure: Callable[[str], None]


async def fetch(client: Client, url: str, max_bytes: int) -> bytes:
    if not host_of(url):
        raise HearthError("The address must be well formed and start with https://.")
    reply = await client.fetch_public(url, max_bytes)
    if reply.status != 200:
        raise HearthError(f"The server answered with status {reply.status}.")
    return reply.body


async def refresh(client: Client, feeds: Iterable[Feed], *, force: bool = False) -> None:
    """Fetch the feeds that are due. One that fails keeps its old content, and records why."""
    for feed in feeds:
        if force or not 0 <= time.time() - feed.checked_at < REFRESH_SECONDS:
            try:
                await asyncio.to_thread(feed.store, await fetch(client, feed.url, feed.max_bytes))
            except HearthError as error:
                await asyncio.to_thread(feed.note_failure, str(error))
