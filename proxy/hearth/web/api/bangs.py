"""Looking bangs up, and keeping the user's own."""

import asyncio

from aiohttp import web
from msgspec import Struct

from hearth.actions.bangs import add_bang, remove_bang
from hearth.app import Hearth
from hearth.rules import bangs, kagi_bangs
from hearth.store.bangs import IMPORTED, OWN

_MOST_MATCHES = 100


class Filter(Struct):
    q: str = ""


class Trigger(Struct):
    trigger: str


class NewBang(Trigger):
    template: str
    name: str = ""


def list_bangs(hearth: Hearth, wanted: Filter) -> object:
    db = hearth.profile.db
    found = bangs.matching(db, wanted.q)
    return {
        "own": OWN.values(db),
        "imported": IMPORTED.count(db),
        "matches": found[:_MOST_MATCHES],
        "total": len(found),
    }


def put_bang(hearth: Hearth, new: NewBang) -> object:
    return add_bang(hearth.profile.db, new.trigger, new.template, new.name)


def delete_bang(hearth: Hearth, named: Trigger) -> object:
    return {"previous": remove_bang(hearth.profile.db, named.trigger)}


async def import_bangs(hearth: Hearth, request: web.Request) -> object:
    """The body is the file; `[]` removes all that were imported."""
    return await asyncio.to_thread(kagi_bangs.import_bangs, hearth.profile.db, await request.read())
