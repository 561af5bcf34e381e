"""Turns a typed function into a route.

A handler names what it needs by annotation: the `Hearth`, the `ServerState`, the caller's `Pairing`
or `Arrival`, the raw request, or a msgspec Struct, which is filled from the JSON body, the query
string and the path. A plain function runs in a thread; a coroutine runs on the event loop. What it
returns is sent as JSON.
"""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Any, NamedTuple, TypeVar

import msgspec
from aiohttp import web

from hearth.app import Hearth
from hearth.config import Config
from hearth.demo.readers import Demo
from hearth.errors import HearthError
from hearth.store import Database
from hearth.store.pairings import Pairing, Role
from hearth.web.arrivals import Arrival
from hearth.web.import_job import ImportJob
from hearth.web.limits import Limits

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
Shape = TypeVar("Shape")


class Also(Flag):
    """What a route accepts in place of a bearer token."""

    NOTHING = 0
    BASIC = auto()  # the token as a Basic password, for clients that can only be given a URL
    PAGE_COOKIE = auto()  # the cookie, when the user went to the page themselves
    IMAGE_COOKIE = auto()  # the cookie, for an image on one of Hearth's own pages
    DEVICE_ID = auto()  # a known id in the body lifts the rate limit; the handler counts the others


class Route(NamedTuple):
    method: str
    path: str
    function: Callable[..., Any]
    role: Role | None  # the least that may use it; None makes it public
    also: Also = Also.NOTHING


@dataclass
class ServerState:
    """The state of one running server."""

    hearth: Hearth  # the demo replaces it when another sample person is chosen
    pairings: Database
    port: int
    open_demo: Callable[[int, Config], AbstractAsyncContextManager["ServerState"]]
    demo: Demo | None = None
    demo_beside: "ServerState | None" = None  # opened from the first-run page, on a port of its own
    limits: Limits = field(default_factory=Limits)
    import_job: ImportJob | None = None  # made when the first request asks for it
    children: AsyncExitStack = field(default_factory=AsyncExitStack)  # closed with the server

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def public_origin(self) -> str | None:
        """Where other devices reach this server. A demo is for this computer alone."""
        return None if self.demo else self.hearth.profile.config.read().network.public_origin


SERVER = web.AppKey("server", ServerState)
ARRIVAL = web.RequestKey("arrival", Arrival)
PAIRING = web.RequestKey("pairing", Pairing)


def json_response(content: object, status: int = 200) -> web.Response:
    return web.Response(
        body=msgspec.json.encode(content), status=status, content_type="application/json"
    )


def converted(fields: object, shape: type[Shape], *, from_text: bool) -> Shape:
    try:
        return msgspec.convert(fields, shape, strict=not from_text)
    except msgspec.ValidationError as error:
        raise HearthError(str(error).replace("`$.", "`")) from None


def handler_for(function: Callable[..., Any]) -> Handler:
    needs = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]

    async def handle(request: web.Request) -> web.StreamResponse:
        arguments = [await _argument(request, need) for need in needs]
        if inspect.iscoroutinefunction(function):
            answer = await function(*arguments)
        else:
            answer = await asyncio.to_thread(function, *arguments)
        if isinstance(answer, web.StreamResponse):
            return answer
        return json_response({} if answer is None else answer)

    return handle


async def _argument(request: web.Request, need: type) -> object:
    if need is Pairing:
        return request[PAIRING]
    server = request.app[SERVER]
    given = {
        Hearth: server.hearth,
        ServerState: server,
        Arrival: request[ARRIVAL],
        web.Request: request,
    }
    if need in given:
        return given[need]
    if not request.body_exists:
        return converted({**request.query, **request.match_info}, need, from_text=True)
    try:
        body = msgspec.json.decode(await request.read(), type=dict)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HearthError(f"The body is not a JSON object in UTF-8: {error}") from None
    return converted(body | request.match_info, need, from_text=False)
