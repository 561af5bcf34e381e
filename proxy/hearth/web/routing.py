"""Turns a typed function into a route.

A handler's positional parameters say by their annotations what it needs: one of the types in
`_argument`, or a msgspec Struct. Such a Struct and the handler's keyword-only parameters are filled
from the path, together with the JSON body or else the query string. A handler that takes `bytes`
gets the raw body. A plain function runs in a thread; a coroutine runs on the event loop. What it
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
from msgspec.structs import asdict

from hearth.app import Hearth
from hearth.config import Config
from hearth.demo.readers import Demo
from hearth.errors import HearthError
from hearth.net.client import Client
from hearth.privacy.visibility import Visibility
from hearth.profile import Profile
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
    in_demo: bool = True  # False if it reads this computer's files, installs or sends anything


class ViewOptions(msgspec.Struct):
    sealed: bool = False  # show sealed subjects too


@dataclass
class ServerState:
    """The state of one running server."""

    hearth: Hearth  # the demo replaces it when another sample reader is chosen
    pairings: Database
    port: int
    open_demo: Callable[[int, Config], AbstractAsyncContextManager["ServerState"]]
    demo: Demo | None = None
    demo_beside: "ServerState | None" = None  # opened from the Setup page, on a port of its own
    limits: Limits = field(default_factory=Limits)
    children: AsyncExitStack = field(default_factory=AsyncExitStack)  # closed with the server

    def __post_init__(self) -> None:
        self.import_job = ImportJob(self.hearth.profile, self.hearth.background.wake)
        self.children.push_async_callback(self.import_job.stop)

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
    parameters = inspect.signature(function).parameters.values()
    needs = [one.annotation for one in parameters if one.kind is not one.KEYWORD_ONLY]
    keywords = [
        (one.name, one.annotation, msgspec.NODEFAULT if one.default is one.empty else one.default)
        for one in parameters
        if one.kind is one.KEYWORD_ONLY
    ]
    shape = msgspec.defstruct("Keywords", keywords, kw_only=True)

    async def handle(request: web.Request) -> web.StreamResponse:
        arguments = [await _argument(request, need) for need in needs]
        named = asdict(await _fields(request, shape, is_upload=bytes in needs)) if keywords else {}
        if inspect.iscoroutinefunction(function):
            answer = await function(*arguments, **named)
        else:
            answer = await asyncio.to_thread(function, *arguments, **named)
        if isinstance(answer, web.StreamResponse):
            return answer
        return json_response({} if answer is None else answer)

    return handle


async def _argument(request: web.Request, need: type) -> object:
    server = request.app[SERVER]
    hearth = server.hearth
    if need is bytes:
        return await request.read()
    if need is Client:
        return await asyncio.to_thread(hearth.sources.client)
    if need is Visibility:
        asked = await _fields(request, ViewOptions)
        if asked.sealed and request[PAIRING].role is not Role.FULL:
            raise web.HTTPForbidden(reason="This device may not ask for sealed subjects")
        return await asyncio.to_thread(hearth.visibility, asked=asked.sealed)
    at_hand = {
        ServerState: server,
        ImportJob: server.import_job,
        Hearth: hearth,
        Profile: hearth.profile,
        Database: hearth.profile.db,
        Pairing: request.get(PAIRING),
        Arrival: request[ARRIVAL],
        web.Request: request,
    }
    return at_hand[need] if need in at_hand else await _fields(request, need)


async def _fields(request: web.Request, shape: type[Shape], *, is_upload: bool = False) -> Shape:
    if is_upload or not request.body_exists:
        return converted({**request.query, **request.match_info}, shape, from_text=True)
    try:
        body = msgspec.json.decode(await request.read(), type=dict)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HearthError(f"The body is not a JSON object in UTF-8: {error}") from None
    return converted(body | request.match_info, shape, from_text=False)
