"""The demo: opening it beside a real profile, and switching between its readers."""

import asyncio

from msgspec import Struct

from hearth.actions.devices import Invitation
from hearth.errors import HearthError
from hearth.store import pairings
from hearth.web.arrivals import Arrival
from hearth.web.routing import ServerState


class ReaderChoice(Struct):
    reader: str


async def open_demo(server: ServerState, arrival: Arrival) -> object:
    if arrival.is_remote:
        raise HearthError("The demo opens only on the computer that runs Hearth.")
    if server.demo_beside is None:
        config = server.hearth.profile.config.read()
        server.demo_beside = await server.children.enter_async_context(server.open_demo(0, config))
    code = await asyncio.to_thread(pairings.new_code, server.demo_beside.pairings)
    return {"link": Invitation(server.demo_beside.address, code).link}


async def switch_reader(server: ServerState, choice: ReaderChoice) -> None:
    if server.demo is None or choice.reader not in server.demo.hearths:
        raise HearthError("There is no such sample reader here.")
    server.hearth = server.demo.hearths[choice.reader]
