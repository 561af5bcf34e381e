"""Pairing, and what a paired client may ask about pairings."""

import hmac
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from hearth.errors import HearthError
from hearth.store import pairings
from hearth.store.pairings import Pairing
from hearth.text.terms import tidy
from hearth.visit import moment
from hearth.web.api.common import Which
from hearth.web.guards import set_cookie
from hearth.web.routing import PAIRING, ServerState, json_response

Short = Annotated[str, Meta(max_length=200)]


class PairingRequest(Struct):
    code: Short
    name: Short = "Unnamed"


class Challenge(Struct):
    id: Short
    nonce: Short


async def health(site: ServerState) -> web.Response:
    ready = site.hearth.background.warm.is_set()
    return json_response({"ready": ready}, 200 if ready else 503)


def pair(site: ServerState, request: web.Request, offer: PairingRequest) -> web.Response:
    # No other page can send this type without asking first, and so none can use up the tries.
    if request.content_type != "application/json":
        raise HearthError("Send the code as application/json.")
    if pairing := pairings.redeem(site.pairings, offer.code, tidy(offer.name)):
        return _welcome(request, pairing)
    raise HearthError("That code is wrong, used or expired; `hearth pair` prints a new one.")


async def renew_cookie(request: web.Request) -> web.Response:
    return _welcome(request, request[PAIRING])


def prove_identity(site: ServerState, challenge: Challenge) -> object:
    """Lets a client check who holds the port before it sends its token.

    The proof covers the port, so an impostor cannot pass the question on to a Hearth on another.
    """
    for pairing in pairings.read(site.pairings):
        if pairing.id == challenge.id:
            question = f"{challenge.nonce}:{site.port}".encode()
            return {"proof": hmac.new(pairing.token.encode(), question, "sha256").hexdigest()}
    raise web.HTTPNotFound(reason="No such pairing")


def new_code(site: ServerState) -> object:
    return {"code": pairings.new_code(site.pairings), "minutes": pairings.CODE_MINUTES}


def list_pairings(site: ServerState, request: web.Request) -> object:
    own = request[PAIRING]
    return {
        "pairings": [
            {"id": p.id, "name": p.name, "paired_at": moment(p.at), "current": p == own}
            for p in pairings.read(site.pairings)
        ]
    }


def revoke(site: ServerState, which: Which) -> None:
    if not pairings.revoke(site.pairings, which.id):
        raise web.HTTPNotFound(reason="No such pairing")


def _welcome(request: web.Request, pairing: Pairing) -> web.Response:
    response = json_response({"token": pairing.token, "id": pairing.id})
    set_cookie(request, response, pairing)
    return response
