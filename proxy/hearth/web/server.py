"""The application, and serving it on a loopback port."""

import errno
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from hearth.config_file import ConfigFile
from hearth.errors import HearthError
from hearth.web import guards
from hearth.web.routes import ROUTES
from hearth.web.routing import SERVER, ServerState, handler_for

# A longest query, percent-encoded at twelve bytes a character, must fit in a line or a Referer.
_MAX_LINE_BYTES = 65_536


def guarded_app(config: ConfigFile | None) -> web.Application:
    app = web.Application(
        middlewares=[guards.explain_errors, guards.own_hosts_only],
        client_max_size=guards.MAX_BODY_BYTES,
    )
    app[guards.CONFIG] = config
    app.on_response_prepare.append(guards.add_headers)
    app.router.add_static("/static", Path(__file__).parent / "static")
    return app


def create_app(server: ServerState) -> web.Application:
    app = guarded_app(None if server.demo else server.hearth.profile.config)
    app.middlewares.append(guards.paired_only)
    app[SERVER], app[guards.ACCESS] = server, {}
    for route in ROUTES:
        handler = handler_for(route.function)
        app.router.add_route(route.method, route.path, handler)
        app[guards.ACCESS][handler] = route
    app.on_cleanup.append(lambda _: server.children.aclose())
    return app


def listen(port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise HearthError(f"Port {port} {cause}; choose another with --port.") from None


@asynccontextmanager
async def serving(app: web.Application, listener: socket.socket) -> AsyncIterator[None]:
    # aiohttp's own logs quote request lines, and those hold queries.
    silent = logging.Logger("unheard", logging.CRITICAL + 1)
    runner = web.AppRunner(
        app,
        access_log=None,
        logger=silent,
        max_line_size=_MAX_LINE_BYTES,
        max_field_size=_MAX_LINE_BYTES,
        shutdown_timeout=1,
    )
    await runner.setup()
    try:
        await web.SockSite(runner, listener.dup()).start()
        yield
    finally:
        await runner.cleanup()
