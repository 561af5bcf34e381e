"""The user's decisions about sites and pages: rules, ratings, notes, title phrases and lists."""

import asyncio
from typing import Any

from aiohttp import web
from msgspec import Struct, structs

from hearth.app import Hearth
from hearth.rules import opinions, subscriptions
from hearth.rules.opinions import Change, PageEdit, SiteEdit
from hearth.rules.site_rules import hide_phrase, unhide_phrase
from hearth.web.api.common import ViewOptions, Which, WhichSite


class ListAddress(Struct):
    url: str


class TitlePhrase(Struct):
    phrase: str


def get_site(hearth: Hearth, which: WhichSite) -> object:
    return opinions.site_state(hearth.profile.db, which.site)


def put_site(hearth: Hearth, edit: SiteEdit) -> object:
    return _undoable(opinions.edit_site(hearth.profile.db, edit))


def get_opinion(hearth: Hearth, page: ListAddress) -> object:
    return opinions.page_state(hearth.profile.db, page.url)


def put_opinion(hearth: Hearth, edit: PageEdit) -> object:
    change = opinions.edit_page(hearth.profile.db, edit)
    hearth.background.wake()
    return _undoable(change)


def all_rules(hearth: Hearth, view: ViewOptions) -> object:
    return opinions.overview(hearth.profile, hearth.visibility(asked=view.sealed))


def add_phrase(hearth: Hearth, wish: TitlePhrase) -> object:
    return {"added": hide_phrase(hearth.profile.db, wish.phrase)}


def delete_phrase(hearth: Hearth, wish: TitlePhrase) -> None:
    unhide_phrase(hearth.profile.db, wish.phrase)


async def import_list(hearth: Hearth, request: web.Request) -> object:
    """The body is the file. With `url` it is a subscription's copy, as when a removal is undone."""
    name, url = request.query.get("name") or "Imported list", request.query.get("url") or None
    data = await request.read()
    return await asyncio.to_thread(subscriptions.add_list, hearth.profile.db, data, name, url)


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
