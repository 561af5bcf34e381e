"""Request types and checks that several route modules share."""

from typing import Annotated

from msgspec import Meta, Struct

from hearth.app import Hearth
from hearth.errors import HearthError
from hearth.visit import MAX_QUERY_LENGTH
from hearth.web.routing import ServerState


class ViewOptions(Struct):
    sealed: bool = False  # show sealed subjects too


class Asked(ViewOptions, kw_only=True):
    q: Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)]


class Which(Struct):
    id: str


class WhichSite(Struct):
    site: str


def not_in_demo(site: ServerState) -> Hearth:
    if site.demo:
        raise HearthError("The demo has nothing to set up; run `hearth` for a profile of your own.")
    return site.hearth
