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


async def open_demo(site: ServerState, arrival: Arrival) -> object:
    if arrival.is_remote:
        raise HearthError("The demo opens only on the computer that runs Hearth.")
    if site.demo_beside is None:
        config = site.hearth.profile.config.read()
        site.demo_beside = await site.children.enter_async_context(site.open_demo(0, config))
    code = await asyncio.to_thread(pairings.new_code, site.demo_beside.pairings)
    return {"link": Invitation(site.demo_beside.address, code).link}


async def switch_reader(site: ServerState, choice: ReaderChoice) -> None:
    if site.demo is None or choice.reader not in site.demo.hearths:
        raise HearthError("There is no such sample reader here.")
    site.hearth = site.demo.hearths[choice.reader]
