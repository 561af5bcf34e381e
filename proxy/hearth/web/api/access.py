"""Pairing, a device's own session, and managing the other devices."""

import hmac
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from hearth.actions import devices
from hearth.errors import HearthError
from hearth.store import pairings
from hearth.store.pairings import Pairing, Role
from hearth.web.api.common import Which
from hearth.web.arrivals import Arrival
from hearth.web.credentials import set_cookie
from hearth.web.routing import ServerState, json_response

Short = Annotated[str, Meta(max_length=200)]


class PairingRequest(Struct):
    code: Short
    name: str = "Unnamed"


class Challenge(Struct):
    id: Short
    nonce: Short


class CodeRequest(Struct):
    role: Role | None = None


class TokenRequest(Struct):
    name: str
    role: Role = Role.SEARCH


class DeviceChange(Struct):
    id: str
    name: str | None = None
    role: Role | None = None


async def health(site: ServerState, arrival: Arrival) -> web.Response:
    """The address lets `hearth doctor` see that a request through the front counts as remote."""
    ready = site.hearth.background.warm.is_set()
    return json_response({"ready": ready, "address": arrival.origin}, 200 if ready else 503)


def pair(
    site: ServerState, arrival: Arrival, request: web.Request, offer: PairingRequest
) -> web.Response:
    # Another origin needs a CORS preflight to send this type, so it cannot use up the tries.
    if request.content_type != "application/json":
        raise HearthError("Send the code as application/json.")
    if arrival.is_remote:
        site.limits.pairing.spend(arrival.client)
    name = devices.checked_name(offer.name)
    if device := pairings.redeem(site.pairings, offer.code, name, is_remote=arrival.is_remote):
        return renew_session(arrival, device)
    raise HearthError("That code is wrong, used or expired; `hearth pair` prints a new one.")


def prove_identity(site: ServerState, arrival: Arrival, challenge: Challenge) -> object:
    """Lets a client check who answers at an address before it sends its token there.

    The proof covers the address, so an impostor cannot pass the question on to the real Hearth.
    """
    if device := pairings.find(site.pairings, challenge.id):
        question = f"{challenge.nonce}:{arrival.origin if arrival.is_remote else site.port}"
        return {"proof": hmac.new(device.token.encode(), question.encode(), "sha256").hexdigest()}
    if arrival.is_remote:
        site.limits.unpaired.spend(arrival.client)
    raise web.HTTPNotFound(reason="No such pairing")


def renew_session(arrival: Arrival, device: Pairing) -> web.Response:
    about = {"token": device.token, "id": device.id, "name": device.name, "role": device.role}
    response = json_response(about)
    set_cookie(response, arrival, device)
    return response


def share_session(site: ServerState, device: Pairing) -> object:
    """The extension hands its pairing to Hearth's pages, so that a browser is one device."""
    return {"code": pairings.new_code(site.pairings, made_by=device.id, joins_maker=True)}


def end_session(site: ServerState, device: Pairing) -> None:
    pairings.revoke(site.pairings, device.id)


def new_code(site: ServerState, device: Pairing, wanted: CodeRequest) -> object:
    code = pairings.new_code(site.pairings, wanted.role, made_by=device.id)
    public = site.public_origin()
    invitation = devices.Invitation(public or site.address, code)
    return {
        "code": code,
        "minutes": pairings.CODE_MINUTES,
        "link": invitation.link,
        "qr": invitation.qr_rows() if public else None,
    }


def new_token(site: ServerState, wanted: TokenRequest) -> object:
    return {"token": devices.new_token(site.pairings, wanted.name, wanted.role)}


def list_devices(site: ServerState, device: Pairing) -> object:
    listed = devices.listing(site.pairings)
    return {"pairings": [one | {"current": one["id"] == device.id} for one in listed]}


def change_device(site: ServerState, change: DeviceChange) -> None:
    devices.change(site.pairings, change.id, change.name, change.role)


def revoke(site: ServerState, which: Which) -> None:
    devices.revoke(site.pairings, which.id)
