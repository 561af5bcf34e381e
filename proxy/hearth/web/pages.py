"""Pages that are the same for everyone. What is personal on them comes from the API, by token."""

from aiohttp import web

from hearth.web.rendering import render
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
)


def start(site: ServerState, request: web.Request) -> web.Response:
    if "q" in request.query:  # as SearXNG does, and its clients rely on
        raise web.HTTPPermanentRedirect(request.rel_url.with_path("/search", keep_query=True))
    return render("pages/start.html", **surroundings(site))


def shell(site: ServerState, request: web.Request) -> web.Response:
    name = request.match_info["name"]
    return render(f"pages/{name}.html", page=name, **surroundings(site))


def opensearch(site: ServerState) -> web.Response:
    response = render("opensearch.xml", address=site.address)
    response.content_type = "application/opensearchdescription+xml"
    response.headers["Cross-Origin-Resource-Policy"] = "cross-origin"  # as Firefox fetches it
    return response


def surroundings(site: ServerState) -> dict[str, object]:
    """What the frame of every page needs."""
    readers = site.demo.hearths.items() if site.demo else ()
    reader = next((name for name, hearth in readers if hearth is site.hearth), None)
    return {"address": site.address, "demo": site.demo and site.demo.cast, "reader": reader}
