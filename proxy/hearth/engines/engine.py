"""An outside engine as the user set it up: its adapter, joined to the network."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec

from hearth.config import EngineSettings
from hearth.engines.adapter import Kind, PageRequest, ReplyPage
from hearth.engines.adapters import (
    brave,
    duckduckgo,
    kagi,
    marginalia,
    mojeek,
    mwmbl,
    searxng,
    serper,
    tavily,
    wikipedia,
)
from hearth.engines.cleaning import cleaned, cleaned_extras
from hearth.engines.errors import EngineError, Failure
from hearth.engines.model import Category, Query
from hearth.engines.pacing import Pacer, Priority
from hearth.engines.paging import Pager
from hearth.engines.pauses import EnginePause
from hearth.engines.source import OnSent
from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.net.messages import NetworkError, Reply
from hearth.text.terms import tidy
from hearth.text.urls import host_of

_ADAPTERS = duckduckgo, brave, searxng, kagi, tavily, mojeek, serper, marginalia, mwmbl, wikipedia
KINDS: Mapping[str, Kind] = {adapter.KIND.name: adapter.KIND for adapter in _ADAPTERS}

MAX_RESULTS_PER_PAGE = 200
_LARGE_REPLY = 100_000  # bytes; a longer reply is parsed off the event loop


class EngineName(NamedTuple):
    name: str  # for parameters and JSON
    label: str  # for people


def names_of(engines: Sequence[EngineSettings]) -> list[EngineName]:
    """Several of one kind are numbered (searxng, searxng-2) and labelled with their addresses."""
    listed, names = [engine.kind for engine in engines], []
    for place, engine in enumerate(engines):
        name, label = KINDS[engine.kind].name, KINDS[engine.kind].label
        if earlier := listed[:place].count(engine.kind):
            name = f"{name}-{earlier + 1}"
        if engine.url and listed.count(engine.kind) > 1:
            address = urlsplit(engine.url)
            label = f"{label} at {address.netloc.rpartition('@')[2]}{address.path.rstrip('/')}"
        names.append(EngineName(name, label))
    return names


def operator_of(settings: EngineSettings) -> str:
    if settings.kind != "searxng" or settings.url is None:
        return settings.kind
    address = urlsplit(settings.url)
    port = address.port or (443 if address.scheme == "https" else 80)
    return f"searxng at {host_of(settings.url)}:{port}"


class Engine:
    """An adapter with its client, rate limiter and pauses. Reuse it while its settings stand.

    `state_file` names the files that carry the rate limit and the pauses to the next process.
    """

    def __init__(
        self,
        settings: EngineSettings,
        key: str | None,
        client: Client,
        *,
        called: EngineName | None = None,
        state_file: Callable[[str], Path | None] = lambda _: None,
    ) -> None:
        if settings.url and not host_of(settings.url):
            raise HearthError(f"The url of the {settings.kind} engine is not a valid address.")
        self._kind = kind = KINDS[settings.kind]
        self._settings, self._key, self._client = settings, (key or "").strip(), client
        self.name, self.label = called or (kind.name, kind.label)
        self.categories = kind.categories
        self.operator = operator_of(settings)
        self._pauses = {category: EnginePause(state_file(category)) for category in kind.categories}
        per_second, per_minute = settings.requests_per_second, settings.requests_per_minute
        self._pacer = Pacer(
            kind.requests_per_second if per_second is None else per_second,
            kind.requests_per_minute if per_minute is None else per_minute,
            state_file("pace"),
        )

    def direct_link(self, query: Query) -> str:
        return self._kind.link(self._first_page(query))

    def on_the_wire(self, query: Query) -> str:
        return self._kind.quote_commands(tidy(query.text))

    def has_room_for_hint(self) -> bool:
        return self._pacer.has_room(Priority.HINT)

    def end_pause(self, category: Category) -> None:
        if category in self._pauses:
            self._pauses[category].cut_short()

    def search(self, query: Query, on_sent: OnSent | None = None) -> Pager:
        kind, first, fetch = self._kind, self._first_page(query), partial(self._fetch, on_sent)
        return Pager(first, fetch, max_requests=kind.max_requests, needs_cursor=kind.needs_cursor)

    def close(self) -> None:
        self._pacer.save()

    def _first_page(self, query: Query) -> PageRequest:
        quoted = msgspec.structs.replace(query, text=self.on_the_wire(query))
        return PageRequest(quoted, self._settings.url, self._key)

    async def _fetch(
        self, on_sent: OnSent | None, asked: PageRequest, priority: Priority
    ) -> ReplyPage:
        self._require_ready(asked.query)
        request, pause = self._kind.request(asked), self._pauses[asked.query.category]
        pause.check()
        await self._pacer.wait_for_turn(priority)
        pause.check()  # another request may have been refused during the wait
        try:
            sent = on_sent and partial(on_sent, asked.query.text, asked.page)
            reply = await self._client.send(request, sent)
            if len(reply.body) > _LARGE_REPLY:
                page = await asyncio.to_thread(read_page, self._kind, reply, asked)
            else:
                page = read_page(self._kind, reply, asked)
        except NetworkError as error:
            raise EngineError(Failure.NETWORK, str(error)) from None
        except EngineError as error:
            pause.note_failure(error)
            raise
        if not page.preliminary:
            pause.note_success()
        if page.allowed_per_second and self._settings.requests_per_second is None:
            self._pacer.per_second = page.allowed_per_second
        return page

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


def read_page(kind: Kind, reply: Reply, asked: PageRequest) -> ReplyPage:
    """Parse a reply, and sanitise its results and extras."""
    page = kind.parse(reply, asked)
    results = (cleaned(one, asked.query.category) for one in page.results[:MAX_RESULTS_PER_PAGE])
    return replace(page, results=list(filter(None, results)), extras=cleaned_extras(page.extras))
