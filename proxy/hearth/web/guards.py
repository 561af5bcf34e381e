"""Who gets in. Refusal comes before any work, so another page learns nothing from the timing."""

import asyncio
import base64
import hmac
import logging
import traceback
from collections.abc import Mapping
from contextlib import suppress

from aiohttp import web

from hearth.config import SettingError
from hearth.errors import HearthError, StorageError
from hearth.store import pairings
from hearth.store.pairings import Pairing
from hearth.web.rendering import error_page, refusal_page
from hearth.web.routing import PAIRING, SITE, Also, Handler, Route, json_response

MAX_BODY_BYTES = 8_000_000

ACCESS = web.AppKey("access", dict[Handler, Route])

_COOKIE_SECONDS = 365 * 86_400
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
    try:
        return await handler(request)
    except StorageError as error:
        status, message = 503, str(error)
    except SettingError as error:  # a form has labels, so the setting's name would not help
        status, message = 400, f"That value must be {error.expected}."
    except HearthError as error:
        status, message = 400, str(error)
    except web.HTTPRequestEntityTooLarge:
        status, message = 413, f"A request may hold at most {MAX_BODY_BYTES:,} bytes."
    except web.HTTPError as error:
        is_bare = error.reason == "Not Found"
        status, message = error.status, f"{'There is nothing here' if is_bare else error.reason}."
    except web.HTTPException:
        raise
    except Exception as error:
        # Where, but not the message, which could quote a query.
        where = "".join(traceback.format_tb(error.__traceback__))
        logger.error("A request failed with %s\n%s", type(error).__name__, where)
        status, message = 500, "Hearth hit a fault of its own; its terminal shows where."
    if request.headers.get("Sec-Fetch-Dest") == "document":
        return error_page(message, status)
    return json_response({"error": message}, status)


@web.middleware
async def own_host_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A page can point its own name at 127.0.0.1, but the Host header still gives it away."""
    port = request.get_extra_info("sockname")[1]
    if request.host == f"localhost:{port}":
        raise web.HTTPTemporaryRedirect(request.url.with_host("127.0.0.1"))
    if request.host != f"127.0.0.1:{port}":
        raise web.HTTPMisdirectedRequest(reason=f"Hearth answers only at 127.0.0.1:{port}")
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, request.content_length or 0)
    return await handler(request)


@web.middleware
async def paired_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    match = request.match_info
    if match.http_exception or isinstance(match.route.resource, web.StaticResource):
        return await handler(request)
    route = request.app[ACCESS].get(match.handler)
    if route is None:
        raise web.HTTPForbidden(reason="This route is missing from the access table")
    if route.role is None:
        return await handler(request)

    site = request.app[SITE]
    token = _offered_token(request, route)
    cookie = request.cookies.get(_cookie_name(request), "")
    by_token = bool(token)
    if by_token or (cookie and _cookie_counts(request, route)):
        for pairing in await asyncio.to_thread(pairings.read, site.pairings):
            offered, expected = (token, pairing.token) if by_token else (cookie, pairing.cookie)
            if offered.isascii() and hmac.compare_digest(offered.strip(), expected):
                request[PAIRING] = pairing
                response = await handler(request)
                if not by_token:
                    set_cookie(request, response, pairing)
                return response

    if Also.PAGE_COOKIE in route.also and not by_token and "format" not in request.query:
        return await asyncio.to_thread(refusal_page, site, request.query)
    raise web.HTTPUnauthorized(reason="This needs a bearer token; `hearth token` prints one")


def set_cookie(request: web.Request, response: web.StreamResponse, pairing: Pairing) -> None:
    response.set_cookie(
        _cookie_name(request),
        pairing.cookie,
        max_age=_COOKIE_SECONDS,
        httponly=True,
        samesite="Strict",
    )


def _offered_token(request: web.Request, route: Route) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token
    # A browser repeats a Basic password for any page that asks, so only other clients may use one.
    is_browser = "Sec-Fetch-Site" in request.headers
    if scheme.lower() == "basic" and Also.BASIC in route.also and not is_browser:
        with suppress(ValueError):
            return base64.b64decode(token).decode().partition(":")[2]
    return ""


def _cookie_name(request: web.Request) -> str:
    return f"hearth-{request.app[SITE].port}"  # cookies ignore ports, and the demo has its own


def _cookie_counts(request: web.Request, route: Route) -> bool:
    """A page on another port gets our cookie sent for it, but cannot forge these headers."""
    headers: Mapping[str, str] = request.headers
    arrival = headers.get("Sec-Fetch-Site"), headers.get("Sec-Fetch-Dest")
    if Also.IMAGE_COOKIE in route.also:
        return arrival == ("same-origin", "image")
    return (
        Also.PAGE_COOKIE in route.also
        and arrival in {("none", "document"), ("same-origin", "document")}
        and "Sec-Purpose" not in headers  # a prefetch would send half-typed words to the engine
        and set(request.query.getall("format", ())) <= {"html"}
    )
