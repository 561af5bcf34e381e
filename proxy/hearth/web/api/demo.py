"""The demo: opening it beside a real profile, and switching between its readers."""

from msgspec import Struct

from hearth.errors import HearthError
from hearth.web.routing import ServerState


class ReaderChoice(Struct):
    reader: str


async def open_demo(site: ServerState) -> object:
    if site.demo_beside is None:
        config = site.hearth.profile.config.read()
        site.demo_beside = await site.children.enter_async_context(site.open_demo(0, config))
    return {"link": await site.demo_beside.pairing_link()}


async def switch_reader(site: ServerState, choice: ReaderChoice) -> None:
    if site.demo is None or choice.reader not in site.demo.hearths:
        raise HearthError("There is no such sample reader here.")
    site.hearth = site.demo.hearths[choice.reader]
