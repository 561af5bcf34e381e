"""Middleware for access control and errors. Refusal precedes any work, so timing leaks nothing."""

import asyncio
import logging
import traceback

from aiohttp import web

from hearth.actions.devices import NoSuchDeviceError
from hearth.config import SettingError
from hearth.config_file import ConfigFile
from hearth.errors import HearthError, StorageError
from hearth.web import credentials
from hearth.web.arrivals import arrival_of
from hearth.web.rendering import error_page, refusal_page
from hearth.web.routing import ARRIVAL, PAIRING, SERVER, Also, Handler, Route, json_response

MAX_BODY_BYTES = 8_000_000

ACCESS = web.AppKey("access", dict[Handler, Route])
CONFIG: web.AppKey[ConfigFile | None] = web.AppKey("config")  # None for no public address

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",  # or the browser would look up the sites in the personal order
}

logger = logging.getLogger(__name__)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    retry_after = None
    try:
        return await handler(request)
    except NoSuchDeviceError as error:
        status, message = 404, str(error)
    except StorageError as error:
        status, message = 503, str(error)
    except SettingError as error:  # a form has labels, so the setting's name would not help
        status, message = 400, f"That value must be {error.expected}."
    except HearthError as error:
        status, message = 400, str(error)
    except web.HTTPRequestEntityTooLarge:
        status, message = 413, f"A request may hold at most {MAX_BODY_BYTES:,} bytes."
    except web.HTTPError as error:
        retry_after = error.headers.get("Retry-After")
        is_bare = error.reason == "Not Found"
        status, message = error.status, f"{'There is nothing here' if is_bare else error.reason}."
    except web.HTTPException:
        raise
    except Exception as error:
        # Log the traceback but not the message, which could quote a query.
        where = "".join(traceback.format_tb(error.__traceback__))
        logger.error("A request failed with %s\n%s", type(error).__name__, where)
        status, message = 500, "Hearth had an internal error; its terminal or log shows where."
    is_page = request.headers.get("Sec-Fetch-Dest") == "document"
    response = error_page(message, status) if is_page else json_response({"error": message}, status)
    if retry_after:
        response.headers["Retry-After"] = retry_after
    return response


@web.middleware
async def own_hosts_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    request[ARRIVAL] = await arrival_of(request, request.app[CONFIG])
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, request.content_length or 0)
    return await handler(request)


@web.middleware
async def paired_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Enforces the table in routes.py."""
    match, server, arrival = request.match_info, request.app[SERVER], request[ARRIVAL]
    if match.http_exception or isinstance(match.route.resource, web.StaticResource):
        return await handler(request)
    if (route := request.app[ACCESS].get(match.handler)) is None:
        raise web.HTTPForbidden(reason="This route is missing from the access table")

    offered = credentials.offered_by(request, arrival, route.also)
    if route.role and not credentials.cookie_counts(request, route.also):
        offered = offered._replace(cookie="")
    device = None
    if any(offered) and (route.role or arrival.is_remote):
        device = await asyncio.to_thread(offered.holder, server.pairings)
    if device is None and arrival.is_remote and Also.DEVICE_ID not in route.also:
        server.limits.unpaired.spend(arrival.client)

    if route.role is None:
        return await handler(request)
    if device is None:
        if Also.PAGE_COOKIE in route.also and not offered.token and "format" not in request.query:
            return await asyncio.to_thread(refusal_page, server, arrival, request.query)
        raise web.HTTPUnauthorized(reason="This needs a bearer token; `hearth token` prints one")
    if not device.role.includes(route.role):
        raise web.HTTPForbidden(
            reason=f"This device is set to {device.role.label}, which does not allow this"
        )
    if server.demo and not route.in_demo:
        raise HearthError("The demo has nothing to set up; run `hearth` for a profile of your own.")
    request[PAIRING] = device
    response = await handler(request)
    if request.method != "GET":  # it may have left something to learn
        server.hearth.background.wake()
    if not offered.token:
        credentials.set_cookie(response, arrival, device)
    return response
