"""The extension as a download, and what only the extension asks."""

from aiohttp import web
from msgspec import Struct

from hearth.app import Hearth
from hearth.engines import Query
from hearth.learning.intake import PAUSED
from hearth.learning.removals import Removal, follow_removal
from hearth.store import skiplist
from hearth.system import packing
from hearth.web.routing import ServerState


class Download(Struct):
    browser: packing.Browser


def download(site: ServerState, wanted: Download) -> web.Response:
    package = packing.Package(wanted.browser, site.port, packing.addon_id(site.pairings))
    return web.Response(
        body=package.zipped(),
        content_type="application/zip",
        headers={"Content-Disposition": f'attachment; filename="hearth-{wanted.browser}.zip"'},
    )


def rules(hearth: Hearth) -> object:
    """What the extension keeps a copy of, for when Hearth is not running."""
    db, source = hearth.profile.db, hearth.sources.all()[0]
    return {
        "paused": PAUSED.get(db),
        "skip_list": skiplist.read(db),
        "engine": {"label": source.label, "link": source.direct_link(Query("searchTerms"))},
    }


def removed_from_history(hearth: Hearth, removal: Removal) -> None:
    follow_removal(hearth.profile, removal)
    hearth.background.wake()
