"""Which device a request comes from, by its token or its search cookie."""

import base64
import hmac
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from aiohttp import web

from hearth.store import Database, pairings
from hearth.store.pairings import Pairing
from hearth.web.arrivals import Arrival
from hearth.web.routing import Also

_COOKIE_SECONDS = 365 * 86_400


class Credentials(NamedTuple):
    token: str
    cookie: str

    def holder(self, db: Database) -> Pairing | None:
        """The device with these credentials. If a token is given, the cookie is ignored."""
        offered = (self.token or self.cookie).strip()
        for device in pairings.read(db) if offered and offered.isascii() else ():
            if hmac.compare_digest(offered, device.token if self.token else device.cookie):
                pairings.note_use(db, device)
                return device
        return None


def offered_by(request: web.Request, arrival: Arrival, also: Also) -> Credentials:
    return Credentials(_token(request, also), request.cookies.get(_cookie_name(arrival), ""))


def cookie_counts(request: web.Request, also: Also) -> bool:
    """Browsers send the cookie for pages on other ports too, but those cannot forge Sec-Fetch."""
    fetch = request.headers.get("Sec-Fetch-Site"), request.headers.get("Sec-Fetch-Dest")
    if Also.IMAGE_COOKIE in also:
        return fetch == ("same-origin", "image")
    return (
        Also.PAGE_COOKIE in also
        and fetch in {("none", "document"), ("same-origin", "document")}
        and "Sec-Purpose" not in request.headers  # a prefetch would send half-typed words
        and set(request.query.getall("format", ())) <= {"html"}
    )


def set_cookie(response: web.StreamResponse, arrival: Arrival, device: Pairing) -> None:
    response.set_cookie(
        _cookie_name(arrival),
        device.cookie,
        max_age=_COOKIE_SECONDS,
        httponly=True,
        samesite="Strict",
        secure=arrival.is_remote,
    )


def _cookie_name(arrival: Arrival) -> str:
    """Cookies ignore ports, so the name has the port. No other subdomain can set a __Host- one."""
    port = urlsplit(arrival.origin).port or 443
    return f"__Host-hearth-{port}" if arrival.is_remote else f"hearth-{port}"


def _token(request: web.Request, also: Also) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token
    # A browser repeats a Basic password for any page that asks, so only other clients may use one.
    is_browser = "Sec-Fetch-Site" in request.headers
    if scheme.lower() == "basic" and Also.BASIC in also and not is_browser:
        with suppress(ValueError):
            return base64.b64decode(token).decode().partition(":")[2]
    return ""
