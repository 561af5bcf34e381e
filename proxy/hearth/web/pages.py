"""Pages that are the same for everyone. What is personal on them comes from the API, by token."""

from pathlib import Path

from aiohttp import web

from hearth.web.arrivals import Arrival
from hearth.web.rendering import direct_search, render
from hearth.web.routing import ServerState

SHELLS = (
    "pair",
    "setup",
    "discover",
    "circles",
    "insights",
    "interests",
    "privacy",
    "ledger",
    "rules",
    "proxy",
    "data",
    "devices",
    "this-device",
)


def start(server: ServerState, request: web.Request) -> web.Response:
    if "q" in request.query:  # as SearXNG does, and its clients rely on
        raise web.HTTPPermanentRedirect(request.rel_url.with_path("/search", keep_query=True))
    return render("pages/start.html", **surroundings(server))


def shell(server: ServerState, arrival: Arrival, request: web.Request) -> web.Response:
    name = request.match_info["name"]
    return render(f"pages/{name}.html", page=name, address=arrival.origin, **surroundings(server))


def opensearch(arrival: Arrival) -> web.Response:
    response = render("opensearch.xml", address=arrival.origin)
    response.content_type = "application/opensearchdescription+xml"
    response.headers["Cross-Origin-Resource-Policy"] = "cross-origin"  # as Firefox fetches it
    return response


def away(server: ServerState, arrival: Arrival) -> web.Response:
    """A remote browser keeps this page, and shows it when Hearth cannot be reached."""
    offer = direct_search(server.hearth.sources.listed(), "searchTerms", arrival)
    return render("away.html", **offer)


async def service_worker() -> web.FileResponse:
    """Served from the root, since a service worker controls only the paths below its own."""
    return web.FileResponse(Path(__file__).parent / "static" / "worker.js")


def surroundings(server: ServerState) -> dict[str, object]:
    """The template values that every page's layout needs."""
    readers = server.demo.hearths.items() if server.demo else ()
    reader = next((name for name, hearth in readers if hearth is server.hearth), None)
    return {"demo": server.demo and server.demo.cast, "reader": reader}
