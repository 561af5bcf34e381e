"""Thumbnails, fetched by Hearth so that the results page loads nothing from outside."""

import asyncio
from collections.abc import Sequence

from cachetools import TTLCache

from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.net.messages import Reply

MAX_THUMBNAIL_BYTES = 500_000
_AT_ONCE = 6
_PICTURES = {"image/avif", "image/gif", "image/jpeg", "image/png", "image/webp"}  # SVG can script

Fetches = dict[str, asyncio.Task[Reply | None]]


class Thumbnails:
    def __init__(self) -> None:
        self._sets: TTLCache[Sequence[str], Fetches] = TTLCache(maxsize=4, ttl=15 * 60)

    async def one_of(self, addresses: Sequence[str], wanted: str, client: Client) -> Reply | None:
        """Asking for one fetches them all, in the engine's order.

        The browser asks in the personal order and only for visible ones, which would leak both.
        """
        fetches = self._sets.get(addresses)
        if fetches is None:
            turn = asyncio.Semaphore(_AT_ONCE)
            fetches = self._sets[addresses] = {
                address: asyncio.create_task(_fetch(address, client, turn))
                for address in dict.fromkeys(addresses)
            }
        return await asyncio.shield(fetches[wanted])


async def _fetch(address: str, client: Client, turn: asyncio.Semaphore) -> Reply | None:
    async with turn:
        try:
            reply = await client.fetch_public(address, MAX_THUMBNAIL_BYTES)
        except HearthError:
            return None
    return reply if reply.status == 200 and reply.content_type in _PICTURES else None
