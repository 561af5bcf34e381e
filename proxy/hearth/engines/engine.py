"""An outside engine as the user set it up: its adapter, joined to the network."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

import msgspec

from hearth.config import EngineSettings
from hearth.engines.adapter import Ask, Kind, ReplyPage
from hearth.engines.adapters import brave, duckduckgo, marginalia, searxng, serper, wikipedia
from hearth.engines.cleaning import cleaned
from hearth.engines.cooldown import CoolDown
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Query
from hearth.engines.paging import Pager
from hearth.engines.source import BeforeRequest, Paging
from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.net.messages import NetworkError, Reply
from hearth.text.terms import tidy
from hearth.text.urls import host_of

KINDS: Mapping[str, Kind] = {
    kind.name: kind
    for kind in (
        duckduckgo.KIND,
        brave.KIND,
        searxng.KIND,
        wikipedia.KIND,
        marginalia.KIND,
        serper.KIND,
    )
}

MAX_RESULTS_PER_PAGE = 200
_QUICK_TO_READ = 100_000  # bytes of JSON that cost less than a change of thread


class Engine:
    """Keep one for as long as its settings and key stand, as it remembers being turned away."""

    def __init__(
        self,
        settings: EngineSettings,
        key: str | None,
        client: Client,
        cool_down: CoolDown | None = None,
    ) -> None:
        if settings.url and not host_of(settings.url):
            raise HearthError(f"The url of the {settings.kind} engine is not a valid address.")
        self._kind = KINDS[settings.kind]
        self._url = settings.url
        self._key = (key or "").strip()
        self._client = client
        self._cool_down = cool_down or CoolDown()
        self.name = self._kind.name
        self.label = self._kind.label
        self.categories = self._kind.categories
        self.operator = _operator(settings)

    def direct_link(self, query: Query) -> str:
        return self._kind.link(self._first_ask(query))

    def on_the_wire(self, query: Query) -> str:
        return self._kind.shield(tidy(query.text))

    def search(self, query: Query, before_request: BeforeRequest | None = None) -> Paging:
        fetch = partial(self._fetch, before_request)
        return Pager(self._first_ask(query), fetch, self._kind.max_requests)

    def _first_ask(self, query: Query) -> Ask:
        shielded = msgspec.structs.replace(query, text=self.on_the_wire(query))
        return Ask(shielded, self._url, self._key)

    async def _fetch(self, before_request: BeforeRequest | None, ask: Ask) -> ReplyPage:
        self._require_ready(ask.query)
        request = self._kind.request(ask)
        if before_request:
            await before_request(ask.query.text, ask.page)
        try:
            reply = await self._client.send(request)
            if self._kind.parses_html or len(reply.body) > _QUICK_TO_READ:
                return await asyncio.to_thread(read_page, self._kind, reply, ask)
            return read_page(self._kind, reply, ask)
        except NetworkError as error:
            raise EngineError(Failure.NETWORK, str(error)) from None
        except EngineError as error:
            self._cool_down.note(error)
            raise

    def _require_ready(self, query: Query) -> None:
        if query.category not in self.categories:
            raise EngineError(
                Failure.UNSUPPORTED,
                f"{self.label} has no search for {query.category}; use another.",
            )
        if self._kind.needs_key and not self._key:
            raise EngineError(
                Failure.BAD_KEY, f"{self.label} needs an API key; get one at {self._kind.key_url}."
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise EngineError(Failure.BAD_KEY)
        self._cool_down.check()


def read_page(kind: Kind, reply: Reply, ask: Ask) -> ReplyPage:
    """The page with its sound results only. Entries without any link mean a change of layout."""
    page = kind.parse(reply, ask)
    entries = page.results[:MAX_RESULTS_PER_PAGE]
    if entries and not any(entry.url for entry in entries):
        raise EngineError(Failure.LAYOUT_CHANGED)
    results = (cleaned(entry, ask.query.category) for entry in entries)
    return replace(page, results=[result for result in results if result])


def _operator(settings: EngineSettings) -> str:
    if settings.kind != "searxng" or settings.url is None:
        return settings.kind
    parts = urlsplit(settings.url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return f"searxng at {host_of(settings.url)}:{port}"
