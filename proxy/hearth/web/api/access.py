"""Pairing, a device's own session, and managing the other devices."""

import hmac
from typing import Annotated

from aiohttp import web
from msgspec import Meta

from hearth.actions import devices
from hearth.errors import HearthError
from hearth.store import pairings
from hearth.store.pairings import Pairing, Role
from hearth.web.arrivals import Arrival
from hearth.web.credentials import set_cookie
from hearth.web.routing import ServerState, json_response

ShortText = Annotated[str, Meta(max_length=200)]


async def health(server: ServerState, arrival: Arrival) -> web.Response:
    """The address lets `hearth doctor` see that a request through the front counts as remote."""
    ready = server.hearth.background.warm.is_set()
    return json_response({"ready": ready, "address": arrival.origin}, 200 if ready else 503)


def pair(
    server: ServerState,
    arrival: Arrival,
    request: web.Request,
    *,
    code: ShortText,
    name: str = "Unnamed",
) -> web.Response:
    # Another origin needs a CORS preflight to send this type, so it cannot use up the tries.
    if request.content_type != "application/json":
        raise HearthError("Send the code as application/json.")
    if arrival.is_remote:
        server.limits.pairing.spend(arrival.client)
    name = devices.checked_name(name)
    if device := pairings.redeem(server.pairings, code, name, is_remote=arrival.is_remote):
        return renew_session(arrival, device)
    raise HearthError("That code is wrong, used or expired; `hearth pair` prints a new one.")


def prove_identity(
    server: ServerState, arrival: Arrival, *, id: ShortText, nonce: ShortText
) -> object:
    """Lets a client check who answers at an address before it sends its token there.

    The proof covers the address, so an impostor cannot pass the question on to the real Hearth.
    """
    if device := pairings.find(server.pairings, id):
        question = f"{nonce}:{arrival.origin if arrival.is_remote else server.port}"
        return {"proof": hmac.new(device.token.encode(), question.encode(), "sha256").hexdigest()}
    if arrival.is_remote:
        server.limits.unpaired.spend(arrival.client)
    raise web.HTTPNotFound(reason="No such pairing")


def renew_session(arrival: Arrival, device: Pairing) -> web.Response:
    about = {"token": device.token, "id": device.id, "name": device.name, "role": device.role}
    response = json_response(about)
    set_cookie(response, arrival, device)
    return response


def share_session(server: ServerState, device: Pairing) -> object:
    """The extension hands its pairing to Hearth's pages, so that a browser is one device."""
    return {"code": pairings.new_code(server.pairings, made_by=device.id, joins_maker=True)}


def end_session(server: ServerState, device: Pairing) -> None:
    pairings.revoke(server.pairings, device.id)


def new_code(server: ServerState, device: Pairing, *, role: Role | None = None) -> object:
    code = pairings.new_code(server.pairings, role, made_by=device.id)
    public = server.public_origin()
    invitation = devices.Invitation(public or server.address, code)
    return {
        "code": code,
        "minutes": pairings.CODE_MINUTES,
        "link": invitation.link,
        "qr": invitation.qr_rows() if public else None,
    }


def new_token(server: ServerState, *, name: str, role: Role = Role.SEARCH) -> object:
    return {"token": devices.new_token(server.pairings, name, role)}


def list_devices(server: ServerState, device: Pairing) -> object:
    listed = devices.listing(server.pairings)
    return {"pairings": [one | {"current": one["id"] == device.id} for one in listed]}


def change_device(
    server: ServerState, *, id: str, name: str | None = None, role: Role | None = None
) -> None:
    devices.change(server.pairings, id, name, role)


def revoke(server: ServerState, *, id: str) -> None:
    devices.revoke(server.pairings, id)
