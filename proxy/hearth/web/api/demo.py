"""The demo: opening it beside a real profile, and switching between its readers."""

from msgspec import Struct

from hearth.errors import HearthError
from hearth.web.routing import Routes, ServerState

routes = Routes()


class ReaderChoice(Struct):
    reader: str


@routes("POST", "/api/demo")
async def open_demo(site: ServerState) -> object:
    from hearth.web.launch import demo_site, pairing_link  # they serve these very routes

    if site.demo_beside is None:
        config = site.hearth.profile.config.read()
        site.demo_beside = await site.children.enter_async_context(demo_site(0, config))
    return {"link": await pairing_link(site.demo_beside)}


@routes("PUT", "/api/demo")
async def switch_reader(site: ServerState, choice: ReaderChoice) -> None:
    if site.demo is None or choice.reader not in site.demo.hearths:
        raise HearthError("There is no such sample reader here.")
    site.hearth = site.demo.hearths[choice.reader]
