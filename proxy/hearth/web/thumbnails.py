"""/thumbnail: only for addresses that an engine returned for a search just shown."""

from aiohttp import web
from msgspec import Struct

from hearth.demo.samples import sample_picture
from hearth.web.routing import ServerState


class Wanted(Struct):
    view: str
    address: str


async def thumbnail(server: ServerState, wanted: Wanted) -> web.Response:
    hearth = server.hearth
    outcome = await hearth.searcher.recall(wanted.view)
    if outcome is None or wanted.address not in outcome.thumbnails:
        raise web.HTTPNotFound
    if server.demo:
        return web.Response(body=sample_picture(wanted.address), content_type="image/svg+xml")
    client = hearth.sources.client()
    if picture := await hearth.thumbnails.one_of(outcome.thumbnails, wanted.address, client):
        return web.Response(body=picture.body, content_type=picture.content_type)
    raise web.HTTPNotFound
