"""The user's decisions about sites and pages."""

from typing import Any

from msgspec import Struct, structs

from hearth.app import Hearth
from hearth.learning.opinions import Change, PageEdit, SiteEdit, edit_page, edit_site, site_state
from hearth.web.routing import Routes

routes = Routes()


class Named(Struct):
    site: str


@routes("GET", "/api/sites/{site}")
def get_site(hearth: Hearth, named: Named) -> object:
    return site_state(hearth.profile.db, named.site)


@routes("PUT", "/api/sites/{site}")
def put_site(hearth: Hearth, edit: SiteEdit) -> object:
    return _undoable(edit_site(hearth.profile.db, edit))


@routes("PUT", "/api/opinions")
def put_opinion(hearth: Hearth, edit: PageEdit) -> object:
    change = edit_page(hearth.profile.db, edit)
    hearth.background.wake()
    return _undoable(change)


def _undoable(change: Change[Any]) -> object:
    """Sending `previous` to the same route undoes the change."""
    return structs.asdict(change.now) | {"previous": change.previous}
