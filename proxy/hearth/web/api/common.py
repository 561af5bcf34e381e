"""Request types and checks that several route modules share."""

from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from hearth.app import Hearth
from hearth.errors import HearthError
from hearth.store.pairings import Pairing, Role
from hearth.visit import MAX_QUERY_LENGTH
from hearth.web.routing import ServerState


class ViewOptions(Struct):
    sealed: bool = False  # show sealed subjects too

    def sealed_for(self, device: Pairing) -> bool:
        """For routes that a lost phone can call."""
        if self.sealed and device.role is not Role.FULL:
            raise web.HTTPForbidden(reason="This device may not ask for sealed subjects")
        return self.sealed


class Asked(ViewOptions, kw_only=True):
    q: Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)]


class Which(Struct):
    id: str


class WhichSite(Struct):
    site: str


def not_in_demo(server: ServerState) -> Hearth:
    if server.demo:
        raise HearthError("The demo has nothing to set up; run `hearth` for a profile of your own.")
    return server.hearth
