"""Downloading the extension, and the routes that only the extension calls."""

from aiohttp import web
from msgspec.structs import replace

from hearth.app import Hearth
from hearth.learning.forgetting import Removal, follow_removal
from hearth.learning.intake import PAUSED
from hearth.learning.result_pages import local_url
from hearth.profile import Profile
from hearth.store import skiplist
from hearth.store.pairings import Pairing
from hearth.system import packing
from hearth.web.arrivals import Arrival
from hearth.web.rendering import direct_search
from hearth.web.routing import ServerState


def download(server: ServerState, arrival: Arrival, *, browser: packing.Browser) -> web.Response:
    package = packing.Package(browser, arrival.origin, packing.addon_id(server.pairings))
    return web.Response(
        body=package.zipped(),
        content_type="application/zip",
        headers={"Content-Disposition": f'attachment; filename="hearth-{browser}.zip"'},
    )


def rules(hearth: Hearth, arrival: Arrival, device: Pairing) -> object:
    """What the extension keeps a copy of, for when Hearth is not running."""
    db, offer = hearth.profile.db, direct_search(hearth.sources.listed(), "searchTerms", arrival)
    return {
        "role": device.role,
        "paused": PAUSED.get(db),
        "skip_list": skiplist.read(db),
        "engine": {"label": offer["engine"], "link": offer["link"]},
    }


def removed_from_history(profile: Profile, removal: Removal) -> None:
    public = profile.config.read().network.public_origin
    urls = [local_url(url, public) for url in removal.urls]
    follow_removal(profile, replace(removal, urls=urls))
