"""The user's decisions about sites and pages: rules, ratings, notes, title phrases and lists."""

import asyncio
from typing import Any

from aiohttp import web
from msgspec import UNSET, Struct, structs

from hearth.actions import rules as actions
from hearth.actions.rules import Change, PageEdit, SiteEdit
from hearth.app import Hearth
from hearth.rules import subscriptions
from hearth.rules.site_rules import hide_phrase, unhide_phrase
from hearth.rules.subscriptions import IfTaken, NameTakenError
from hearth.store.pairings import Pairing, Role
from hearth.web.api.common import ViewOptions, Which, WhichSite
from hearth.web.routing import converted, json_response


class ListAddress(Struct):
    url: str


class SiteAndResult(WhichSite):
    url: str | None = None  # of a result, since a list's rule may depend on its path or title
    title: str = ""


class ListUpload(Struct):
    name: str = ""
    url: str = ""  # set for a subscription's copy, as when a removal is undone
    if_taken: IfTaken = "refuse"


class TitlePhrase(Struct):
    phrase: str


def get_site(hearth: Hearth, which: SiteAndResult) -> object:
    state = actions.site_state(hearth.profile.db, which.site)
    url = which.url or f"https://{state.site}/"
    inherited = hearth.personaliser.rules.inherited(state.site, url, which.title)
    return structs.asdict(state) | ({"inherited": inherited} if inherited else {})


def put_site(hearth: Hearth, device: Pairing, edit: SiteEdit) -> object:
    # A front end decides where links lead on every device, so changing it needs the full role.
    unchanged = UNSET, actions.site_state(hearth.profile.db, edit.site).front_end
    if device.role is not Role.FULL and edit.front_end not in unchanged:
        raise web.HTTPForbidden(reason="This device may not change where links open")
    return _undoable(actions.edit_site(hearth.profile.db, edit))


def get_opinion(hearth: Hearth, page: ListAddress) -> object:
    return actions.page_state(hearth.profile.db, page.url)


def put_opinion(hearth: Hearth, edit: PageEdit) -> object:
    change = actions.edit_page(hearth.profile.db, edit)
    hearth.background.wake()
    return _undoable(change)


def all_rules(hearth: Hearth, view: ViewOptions) -> object:
    return actions.overview(hearth.profile, hearth.visibility(asked=view.sealed))


def add_phrase(hearth: Hearth, wish: TitlePhrase) -> object:
    return {"added": hide_phrase(hearth.profile.db, wish.phrase)}


def delete_phrase(hearth: Hearth, wish: TitlePhrase) -> None:
    unhide_phrase(hearth.profile.db, wish.phrase)


async def import_list(hearth: Hearth, request: web.Request) -> object:
    """The body is the file."""
    given, data = converted(dict(request.query), ListUpload, from_text=True), await request.read()
    name, url = given.name or "Imported list", given.url or None
    try:
        return await asyncio.to_thread(
            subscriptions.add_list, hearth.profile.db, data, name, url, given.if_taken
        )
    except NameTakenError as error:
        return json_response({"error": str(error)}, 409)


def delete_list(hearth: Hearth, which: Which) -> object:
    about, text = subscriptions.remove_list(hearth.profile.db, which.id)
    return {"name": about.name, "url": about.url, "text": text}


async def subscribe(hearth: Hearth, address: ListAddress) -> object:
    client = await asyncio.to_thread(hearth.sources.client)
    return await subscriptions.subscribe(hearth.profile.db, client, address.url)


async def refresh(hearth: Hearth) -> None:
    client = await asyncio.to_thread(hearth.sources.client)
    await subscriptions.refresh_subscriptions(hearth.profile.db, client, force=True)


def _undoable(change: Change[Any]) -> object:
    """Sending `previous` to the same route undoes the change."""
    return structs.asdict(change.now) | {"previous": change.previous}
